#pragma once

#include <string>
#include <vector>

#include "datasets/measurements.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

// The dataset that the default model was trained on.
fs::path shipped_dataset();

// Where `tune` and `collect` put their rows.
fs::path user_dataset();

// Writes a new file of versioned JSON Lines, by atomic rename and under a name that no other job takes.
fs::path store_record(const fs::path& dataset, const ProgramRecord& record);

struct Dataset {
  // One for each program and processor type, in name order, with all its files merged.
  // Real hardware counts take the place of simulated ones.
  std::vector<ProgramRecord> records;
  std::vector<std::string> warnings;  // damaged lines, by file and number; the rest still loads
  std::string digest;  // A hash of the content, which does not depend on the files that hold it.

  // Only rows that were built with the baseline's semantics count.
  bool has_rows(const std::string& program, const std::string& processor_type) const;
};

// Each source is a .jsonl file or a folder of them. Throws UsageError if one does not exist.
Dataset load_dataset(const std::vector<fs::path>& sources);

}  // namespace autobuild
