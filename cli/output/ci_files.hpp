#pragma once

#include <functional>

#include "cli/summaries/summary.hpp"

namespace autobuild {

struct CiFiles {
  std::string summary;
  std::string junit;
};

// Runs a command that fills in its summary, and writes that to the files that --summary and --junit name.
// A command that throws is reported there too, so a job never shows the result of an earlier one.
int with_ci_files(const CiFiles& arguments, const std::string& command,
                  const std::function<int(Summary&)>& body);

}  // namespace autobuild
