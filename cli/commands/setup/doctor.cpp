#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "tuner/doctor.hpp"

namespace autobuild {
namespace {

struct DoctorArguments {
  bool json = false;
};

int doctor_command(const DoctorArguments& arguments) {
  const DoctorReport report = examine_machine();
  if (arguments.json) {
    Json checks = Json::array();
    for (const Finding& each : report.findings) {
      checks.push_back(
          {{"name", each.name}, {"present", each.present}, {"detail", each.detail}, {"remedy", each.remedy}});
    }
    print_document({{"processor", report.processor}, {"checks", checks}});
    return 0;
  }
  const Processor& processor = report.processor;
  fmt::print("{}: {}, {}\n\n", processor.type(), processor.model_name, counted(processor.cores, "core"));
  for (const Finding& each : report.findings) {
    fmt::print("  {:<8}{:<20} {}\n", each.present ? "ok" : "missing", each.name, each.detail);
    if (!each.remedy.empty()) fmt::print("{:31}{}\n", "", each.remedy);
  }
  return 0;
}

}  // namespace

void add_doctor_command(Parser& parser) {
  parser.add("doctor", "Say what this machine has, and how to get the rest", "--json", doctor_command);
}

}  // namespace autobuild
