#include "cli/report/report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/summaries/plan_summary.hpp"
#include "profiler/hardware/machine.hpp"
#include "selector/model/protocol.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/text/template.hpp"

namespace autobuild {
namespace {

constexpr int record_version = 1;
constexpr const char* record_file = ".autobuild/tuning.json";

Json last_tuning() {
  Json record = read_json(record_file);
  require_version(record, record_version, record_file);
  for (const char* part :
       {"/summary/sections", "/result/trials", "/result/confirmation", "/result/profile"}) {
    if (!record.contains(Json::json_pointer(part)))
      throw UsageError(fmt::format("{}: it lacks {}; run `autobuild tune` again", record_file, part));
  }
  return record;
}

std::string page_of(Json record) {
  for (const FeatureSpec& feature : feature_schema())
    record["meanings"][std::string(feature.name)] =
        std::string(feature.meaning) + (contains(feature.name, ".log_") ? ", as log₂(1 + x)" : "");
  const auto part = [](const char* name) { return read_file(shipped("report") / name); };
  // With every "<" escaped, no text in the data can end the script element that holds it.
  return fill(part("page.html"),
              {{"STYLE", part("page.css")},
               {"DATA", replace_all(dump_json(record, -1), "<", "\\u003c")},
               {"D3", read_file(shipped("d3.min.js"))},
               {"SCRIPT", part("charts.js") + part("plan.js") + part("machine.js") + part("page.js")}});
}

}  // namespace

void keep_for_report(const fs::path& root, const Summary& summary, const Json& result) {
  const Json record{
      {"version", record_version}, {"project", root.filename()}, {"summary", summary}, {"result", result}};
  write_atomically(root / record_file, dump_json(record, -1) + "\n");
}

std::string report_page() {
  require_companion();
  const std::string here = this_processor_in_brief().type();
  if (!fs::exists(record_file) && !fs::exists(plan_file) && !fs::exists(machine_file(here)))
    throw UsageError("there is no tuning or plan to report on here; run `autobuild tune` first");
  Json record = fs::exists(record_file) ? last_tuning() : Json{{"project", fs::current_path().filename()}};
  if (fs::exists(plan_file)) record["plan"] = plan_picture(find_plan(".", "", this_processor_in_brief()));
  if (const auto machine = stored_machine(record.value(Json::json_pointer("/result/processor/type"), here)))
    record["machine"] = *machine;
  return page_of(record);
}

}  // namespace autobuild
