#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

struct InitArguments {
  bool json = false;
  ProjectArguments project;
};

int init_command(const InitArguments& arguments) {
  if (fs::exists(settings_file))
    throw UsageError(fmt::format("{} exists already; edit it, or remove it first", settings_file));
  const auto [root, settings, workspace, jobs, unverified, variant] = arguments.project.options();
  std::optional<BuildCommands> detected;
  try {
    detected = detect_build(root, settings);
  } catch (const UsageError&) {
    detected.reset();
  }
  const auto quoted = [](const std::string& text) { return dump_json(text); };
  std::string text = "// Settings for `autobuild tune`. Only \"run\" is required.\n{\n";
  if (detected && settings.build.empty())
    text += fmt::format("  // Detected ({}): {}\n", name_of(detected->system), printable(detected->whole()));
  if (!settings.build.empty() || !detected) text += fmt::format("  \"build\": {},\n", quoted(settings.build));
  text += R"(  // "budget": "10m",
  // "launcher": "mpirun -n 4",
  // "env": {"OMP_NUM_THREADS": "4"},
  // "verify": {"tolerance": 1e-9, "ignore": ["^Compiled with"]},

  // A typical run that takes from a tenth of a second to some seconds, and prints or writes its results.
)";
  text += fmt::format("  \"run\": {}\n}}\n", quoted(settings.run));
  write_atomically(settings_file, text);
  const std::string blanks = settings.run.empty() ? (detected ? "\"run\"" : R"("build" and "run")")
                             : detected           ? ""
                                                  : "\"build\"";
  if (arguments.json) {
    print_document(
        {{"file", settings_file}, {"build_system", detected ? Json(name_of(detected->system)) : Json()}});
  } else {
    fmt::print("Wrote {}.\nNext: {}autobuild tune\n", settings_file,
               blanks.empty() ? "" : "fill in " + blanks + ", then run ");
  }
  return 0;
}

}  // namespace

void add_init_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("init", "Write a starting autobuild.json", R"(--run "./app input")", init_command);
  arguments.project.add_commands(command);
}

}  // namespace autobuild
