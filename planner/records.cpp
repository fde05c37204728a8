#include "planner/records.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

constexpr int record_version = 1;

PlanRecord read_record(const fs::path& file) {
  const Json json = read_json(file);
  require_version(json, record_version, file);
  try {
    PlanRecord record{
        json.at("program"), {.values = json.at("features")}, parse_plan(json.at("plan"), file), {}};
    record.tests = parse_probes(json.at("tests"), record.plan.variants.size(), file);
    std::erase_if(record.tests,
                  [&](const Probe& test) { return test.timings.size() < record.plan.variants.size(); });
    return record;
  } catch (const Json::exception&) {
    throw UsageError(file.string() + ": this is no collected plan");
  }
}

fs::path user_plans() { return data_home() / "plans"; }

}  // namespace

std::vector<fs::path> collected_plans() {
  std::vector<fs::path> folders{shipped("plans"), user_plans()};
  std::erase_if(folders, [](const fs::path& folder) { return !fs::exists(folder); });
  return folders;
}

void store_plan_record(const fs::path& root, const PlanRecord& record) {
  const Json json{{"version", record_version},
                  {"program", record.program},
                  {"features", record.features.values},
                  {"plan", record.plan},
                  {"tests", probes_document(record.tests)}};
  const std::string name =
      record.program + "." + hash_of(root.string() + machine_name(record.plan.processor));
  write_atomically(user_plans() / (name + ".json"), dump_json(json, -1) + "\n");
}

std::vector<PlanRecord> load_plan_records(const std::vector<fs::path>& sources, Words& warnings) {
  std::vector<PlanRecord> records;
  for (const fs::path& source : sources) {
    if (!fs::exists(source)) throw UsageError(source.string() + ": no such file or folder");
    for (const fs::path& file : fs::is_directory(source) ? list_folder(source) : std::vector{source}) {
      try {
        if (file == source || file.extension() == ".json") records.push_back(read_record(file));
      } catch (const UsageError& error) {
        warnings.emplace_back(error.what());
      }
    }
  }
  return records;
}

}  // namespace autobuild
