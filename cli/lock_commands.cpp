#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "planner/header.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "tuner/exec.hpp"
#include "tuner/export/export.hpp"
#include "tuner/merge.hpp"

namespace autobuild {
namespace {

// `--output Makefile` would be an easy slip.
void require_replaceable(const fs::path& file, std::string_view mark) {
  if (!fs::exists(file)) return;
  if (!fs::is_regular_file(file))
    throw UsageError(file.string() + " is not a plain file; --output names one");
  if (fs::file_size(file) > 0 && !read_file(file).starts_with(mark))
    throw UsageError(file.string() + " exists, and is no export; name another file, or remove it first");
}

int export_header(const Arguments& arguments, bool to_file) {
  if (!is_name(arguments.prefix) || arguments.prefix.size() > 30 || arguments.prefix.starts_with('_'))
    throw UsageError("--prefix must be a name of at most 30 letters, digits and _, and begin with a letter");
  if (to_file) require_replaceable(arguments.output, header_mark);
  const Processor here = this_processor_in_brief();
  const Plan plan = find_plan(fs::current_path(), arguments.processor, here);
  const std::string machine = machine_name(plan.processor);
  if (arguments.processor.empty() && machine != machine_name(here))
    tell("warning: the plan has no entry for this machine, so this is the one for " + printable(machine));
  const std::string text = plan_header(plan, arguments.prefix);
  if (to_file) write_atomically(arguments.output, text);
  if (arguments.json) {
    print_document({{"status", "planned"},
                    {"format", "header"},
                    {"file", to_file ? Json(arguments.output) : Json()},
                    {"text", to_file ? Json() : Json(text)},
                    {"processor_type", plan.processor.type()}});
  } else {
    fmt::print("{}", to_file ? fmt::format("Wrote {}, for {}.\nNext: include it, and call {}_choose\n",
                                           arguments.output, printable(machine), arguments.prefix)
                             : text);
  }
  return 0;
}

}  // namespace

int exec_command(const Arguments& arguments) {
  if (arguments.command.empty())
    throw UsageError("exec needs your build command, as in: autobuild exec -- make");
  return exec_locked(arguments.command, arguments.processor, tell);
}

int export_command(const Arguments& arguments) {
  const bool to_file = !arguments.output.empty() && arguments.output != "-";
  if (matches_any(lowercase(arguments.format), "header c h")) return export_header(arguments, to_file);
  if (to_file) require_replaceable(arguments.output, export_mark);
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
