#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "tuner/exec.hpp"
#include "tuner/export/export.hpp"
#include "tuner/merge.hpp"

namespace autobuild {
namespace {

// `--output Makefile` would be an easy slip.
void require_replaceable(const fs::path& file) {
  if (!fs::exists(file)) return;
  if (!fs::is_regular_file(file))
    throw UsageError(file.string() + " is not a plain file; --output names one");
  if (fs::file_size(file) > 0 && !read_file(file).starts_with(export_mark))
    throw UsageError(file.string() + " exists, and is no export; name another file, or remove it first");
}

}  // namespace

int exec_command(const Arguments& arguments) {
  if (arguments.command.empty())
    throw UsageError("exec needs your build command, as in: autobuild exec -- make");
  return exec_locked(arguments.command, arguments.processor, tell);
}

int export_command(const Arguments& arguments) {
  const bool to_file = !arguments.output.empty() && arguments.output != "-";
  if (to_file) require_replaceable(arguments.output);
  const Exported exported =
      export_locked({arguments.format, to_file ? arguments.output : "", arguments.processor});
  if (to_file) write_atomically(arguments.output, exported.text);
  for (const std::string& warning : exported.warnings) tell("warning: " + warning);
  if (arguments.json) {
    print_document({{"status", exported.winner ? "improved" : "no-gain"},
                    {"format", lowercase(arguments.format)},
                    {"file", to_file ? Json(arguments.output) : Json()},
                    {"text", to_file ? Json() : Json(exported.text)},
                    {"processor_type", exported.type},
                    {"winner", exported.winner ? Json(*exported.winner) : Json()},
                    {"warnings", exported.warnings}});
  } else if (to_file) {
    fmt::print("Wrote {}, for {}{}.\nNext, in a clean tree: {}\n", arguments.output, exported.type,
               exported.winner ? ": " + printable(describe(exported.winner->configuration)) : "",
               exported.usage);
  } else {
    fmt::print("{}", exported.text);
  }
  return 0;
}

int merge_command(const Arguments& arguments) {
  const fs::path root = fs::current_path();
  const bool conflict = arguments.paths.empty();
  Json entries = Json::array();
  Words lines;
  for (const auto& [type, from, contested] :
       conflict ? merge_conflict(root)
                : merge_locks(root, {arguments.paths.begin(), arguments.paths.end()})) {
    entries.push_back({{"processor_type", type}, {"from", from}, {"contested", contested}});
    lines.push_back(fmt::format("{}: from {}{}", printable(type), printable(from),
                                contested ? ", which has the surest gain of those that changed it" : ""));
  }
  if (lines.empty()) lines.emplace_back("The lock has all of their entries already.");
  if (conflict)
    lines.push_back(
        fmt::format("Next: git add -A {}{}", lock_file,
                    fs::exists(root / profiles_folder) ? fmt::format(" {}", profiles_folder) : ""));
  arguments.json ? print_document({{"entries", entries}}) : fmt::print("{}\n", join(lines, "\n"));
  return 0;
}

}  // namespace autobuild
