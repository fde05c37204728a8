#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/report/report.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

struct ReportArguments {
  bool json = false;
  std::string output;
};

int report_command(const ReportArguments& arguments) {
  const std::string page = report_page();
  const fs::path file = arguments.output.empty() ? state_folder(".").lexically_normal() / "report.html"
                                                 : fs::path(arguments.output);
  if (fs::is_directory(file)) throw UsageError(file.string() + " is a folder; --output names a file");
  write_atomically(file, page);
  arguments.json ? print_document({{"file", file}}) : fmt::print("Wrote {}.\n", file.string());
  return 0;
}

}  // namespace

void add_report_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("report", "Write one HTML page about the last tuning and the plan", "--output report.html",
                 report_command);
  command.add_option("--output,-o", arguments.output, "The file to write (default: .autobuild/report.html)")
      ->type_name("FILE");
}

}  // namespace autobuild
