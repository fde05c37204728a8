#include "cli/output/ci_files.hpp"

#include "support/files/files.hpp"

namespace autobuild {
namespace {

Summary failure_of(const std::string& command, const std::string& message) {
  Summary summary{.command = command,
                  .headline = "The command did not finish.",
                  .cases = {{command, Summary::Case::State::failed, message}}};
  summary.add("Cause", split(message, "\n"));
  return summary;
}

}  // namespace

int with_ci_files(const CiFiles& arguments, const std::string& command,
                  const std::function<int(Summary&)>& body) {
  // The files are written in place, because a CI runner may have opened its summary file already.
  const auto write = [&](const Summary& summary) {
    if (!arguments.summary.empty()) write_file(arguments.summary, as_markdown(summary));
    if (!arguments.junit.empty()) write_file(arguments.junit, as_junit(summary));
  };
  write(failure_of(command, "it was stopped"));
  try {
    Summary summary;
    const int status = body(summary);
    write(summary);
    return status;
  } catch (const std::exception& error) {
    write(failure_of(command, error.what()));
    throw;
  }
}

}  // namespace autobuild
