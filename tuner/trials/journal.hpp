#pragma once

#include "project/settings/settings.hpp"
#include "tuner/space/search_space.hpp"
#include "tuner/trials/trial.hpp"

namespace autobuild {

// The record of a project's latest tuning. It is rewritten after each trial, so that the next `tune` can
// resume one that was interrupted.
struct Journal {
  // A hash of everything that the measurements depend on: binaries, settings, compilers and processor.
  std::string fingerprint;
  bool finished = false;
  Settings settings;
  // Filled by read_journal. write_journal takes the trials from the TrialSet instead.
  std::vector<Trial> trials;
};

// Nothing if there is none. Throws UsageError for one that cannot be read.
std::optional<Journal> read_journal(const fs::path& root);
void write_journal(const fs::path& root, const Journal& journal, const std::vector<Trial>& trials);

void to_json(Json& json, const Trial& trial);
// It needs the key "stored" as well, and leaves the number alone.
void from_json(const Json& json, Trial& trial);

// A hash that changes whenever earlier measurements would no longer hold.
std::string fingerprint_of(const PreparedProject& project, const SearchSpace& search_space);

// The trials of the last tuning, if it was interrupted and has the same fingerprint. Otherwise this removes
// the logs and PGO data that it left, and returns nothing.
std::vector<Trial> trials_to_resume(const Workspace& workspace, const fs::path& root,
                                    const std::string& fingerprint, Observer& observer);

}  // namespace autobuild
