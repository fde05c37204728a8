#include "tuner/trials/journal.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

constexpr int journal_version = 1;

fs::path journal_file(const fs::path& root) { return root / ".autobuild/journal.json"; }

std::optional<double> optional_number(const Json& json, const char* key) {
  return json.contains(key) && !json[key].is_null() ? std::optional(json[key].get<double>()) : std::nullopt;
}

}  // namespace

void from_json(const Json& json, Trial& trial) {
  trial.configuration = json.at("configuration");
  trial.status = trial_status_named(json.at("status").get<std::string>()).value_or(TrialStatus::build_failed);
  trial.speedup = optional_number(json, "speedup");
  trial.predicted = json.at("predicted");
  trial.runs = json.at("runs");
  trial.seconds = json.at("seconds").get<std::vector<double>>();
  trial.build_seconds = json.at("build_seconds");
  trial.at_seconds = json.at("at_seconds");
  trial.reason = json.value("reason", "");
  trial.tolerance_needed = optional_number(json, "tolerance_needed");
  trial.slower_than = optional_number(json, "slower_than");
  trial.identity = json.at("identity");
  trial.stored = json.at("stored");
}

void to_json(Json& json, const Trial& trial) {
  json = {{"number", trial.number},
          {"status", name_of(trial.status)},
          {"configuration", trial.configuration},
          {"speedup", trial.speedup ? Json(*trial.speedup) : Json()},
          {"predicted", trial.predicted},
          {"runs", trial.runs},
          {"seconds", trial.seconds},
          {"build_seconds", trial.build_seconds},
          {"at_seconds", trial.at_seconds},
          {"identity", trial.identity}};
  if (!trial.reason.empty()) json["reason"] = trial.reason;
  if (trial.slower_than) json["slower_than"] = *trial.slower_than;
  if (trial.tolerance_needed) json["tolerance_needed"] = *trial.tolerance_needed;
}

std::optional<Journal> read_journal(const fs::path& root) {
  const fs::path file = journal_file(root);
  if (!fs::exists(file)) return std::nullopt;
  const Json document = read_json(file);
  require_version(document, journal_version, file);
  try {
    Journal journal{document.at("fingerprint"),
                    document.at("finished"),
                    parse_settings(document.at("settings"), file),
                    {}};
    for (const Json& trial : document.at("trials")) {
      journal.trials.push_back(trial);
      journal.trials.back().number = static_cast<int>(journal.trials.size());
    }
    return journal;
  } catch (const Json::exception& error) {
    throw UsageError(file.string() + ": " + error.what());
  }
}

void write_journal(const fs::path& root, const Journal& journal, const std::vector<Trial>& trials) {
  Json document{{"version", journal_version},
                {"fingerprint", journal.fingerprint},
                {"finished", journal.finished},
                {"settings", journal.settings},
                {"trials", Json::array()}};
  for (const Trial& trial : trials) document["trials"].emplace_back(trial)["stored"] = trial.stored;
  write_atomically(journal_file(root), dump_json(document, -1) + "\n");
}

std::string fingerprint_of(const PreparedProject& project, const SearchSpace& search_space) {
  Settings settings = project.settings;
  settings.budget = Seconds(1);
  Hasher hasher;
  hasher.add_field(project.baseline.identity)
      .add_field(project.baseline.processor.type())
      .add_field(dump_json(settings));
  for (const auto& [name, supported] : search_space.usable)
    hasher.add_field(name + supported.toolchain.version).add_field(pack({.flags = supported.semantics}));
  return hasher.digest();
}

std::vector<Trial> trials_to_resume(const Workspace& workspace, const fs::path& root,
                                    const std::string& fingerprint, Observer& observer) {
  try {
    const std::optional<Journal> last = read_journal(root);
    if (last && !last->finished && last->fingerprint == fingerprint && !last->trials.empty()) {
      observer.note(
          fmt::format("resuming the last tuning, with its {}", counted(last->trials.size(), "trial")));
      return last->trials;
    }
  } catch (const UsageError& error) {
    observer.note(fmt::format("starting afresh: {}", error.what()));
  }
  workspace.forget_profiles();
  for (const fs::path& log : list_folder(workspace.log("").parent_path())) {
    if (log.filename().string().starts_with("trial-")) fs::remove(log);
  }
  return {};
}

}  // namespace autobuild
