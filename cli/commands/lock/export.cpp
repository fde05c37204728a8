#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "lock/export/export.hpp"
#include "lock/export/formats.hpp"
#include "planner/header.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

struct ExportArguments {
  bool json = false;
  std::string format;
  std::string prefix = "autobuild_plan";
  std::string output;
  std::string processor;
};

// Refuses to overwrite a file that is no export, since `--output Makefile` is an easy mistake.
void require_replaceable(const fs::path& file, std::string_view mark) {
  if (!fs::exists(file)) return;
  if (!fs::is_regular_file(file))
    throw UsageError(file.string() + " is not a plain file; --output names one");
  if (fs::file_size(file) > 0 && !read_file(file).starts_with(mark))
    throw UsageError(file.string() + " exists, and is no export; name another file, or remove it first");
}

int export_header(const ExportArguments& arguments, bool to_file) {
  if (!is_name(arguments.prefix) || arguments.prefix.size() > 30 || arguments.prefix.starts_with('_'))
    throw UsageError("--prefix must be a name of at most 30 letters, digits and _, and begin with a letter");
  if (to_file) require_replaceable(arguments.output, header_mark);
  const Processor here = this_processor_in_brief();
  const Plan plan = find_plan(find_plan_folder(), arguments.processor, here);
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

int export_command(const ExportArguments& arguments) {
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

}  // namespace

void add_export_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("export", "Write the locked configuration, or the plan, as a file that needs no autobuild",
                 "--format cmake --output tuned.cmake", export_command);
  Words formats;
  for (const ExportFormat& format : export_formats()) formats.emplace_back(format.name);
  command.add_option("--format", arguments.format, "The build system, or header for the plan")
      ->type_name(join(formats, "|") + "|header")
      ->required();
  command
      .add_option("--prefix", arguments.prefix,
                  "The prefix of the names in a header (default: autobuild_plan)")
      ->type_name("NAME");
  command.add_option("--output,-o", arguments.output, "The file to write (default: standard output)")
      ->type_name("FILE");
  command.add_option("--processor", arguments.processor, "Build for this processor type of the lock")
      ->type_name("NAME");
}

}  // namespace autobuild
