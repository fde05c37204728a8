#pragma once

#include "project/settings.hpp"
#include "tuner/trial.hpp"

namespace autobuild {

// The last tuning of a project, rewritten as it goes, so that the next can take over from one that was cut
// short.
struct Journal {
  std::string
      fingerprint;  // of all that makes its measurements hold: binaries, settings, compilers, processor
  bool finished = false;
  Settings settings;
  std::vector<Trial> trials;  // as they were read
};

// Nothing if there is none. Throws UsageError for one that cannot be read.
std::optional<Journal> read_journal(const fs::path& root);
void write_journal(const fs::path& root, const Journal& journal, const std::vector<Trial>& trials);

void to_json(Json& json, const Trial& trial);

}  // namespace autobuild
