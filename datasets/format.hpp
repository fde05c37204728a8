#pragma once

// The lines of a dataset file. docs/dataset.md describes them.

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "datasets/measurements.hpp"

namespace autobuild {

struct ProfileLine {
  Processor processor;
  Features features;
  std::vector<double> baseline_seconds;
  Origin origin;
  std::vector<FunctionRow> functions;
};

// Each line names its program and processor type, so that files can be joined, split and filtered.
struct DatasetLine {
  std::string program;
  std::string processor_type;
  std::variant<ProfileLine, Measurement> content;
};

// One profile line, then one line for each measurement.
std::string format_record(const ProgramRecord& record);

// Throws UsageError, which begins with `origin`, for a line that is damaged or from a newer release.
DatasetLine parse_dataset_line(std::string_view text, const std::string& origin);

// Rounds to five significant digits, which is far below the noise of any measurement and takes a third of the
// bytes.
double rounded(double value);
std::vector<double> rounded(std::vector<double> values);

}  // namespace autobuild
