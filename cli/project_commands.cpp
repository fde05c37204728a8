#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "tuner/session.hpp"

namespace autobuild {

int init_command(const Arguments& arguments) {
  if (fs::exists(settings_file))
    throw UsageError(fmt::format("{} exists already; edit it, or remove it first", settings_file));
  const auto [root, settings, workspace, jobs, unverified, purpose] = project_options(arguments);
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

int clean_workspaces_command(const Arguments& arguments) {
  const fs::path base =
      arguments.workspace.empty() ? default_workspace_base() : fs::path(arguments.workspace);
  size_t removed = 0;
  size_t in_use = 0;
  uintmax_t bytes = 0;
  for (const fs::path& folder : list_folder(base)) {
    if (!is_workspace(folder)) continue;
    const std::optional<uintmax_t> freed = remove_workspace(folder);
    ++(freed ? removed : in_use);
    bytes += freed.value_or(0);
  }
  if (arguments.json) {
    print_document({{"removed", removed}, {"in_use", in_use}, {"bytes", bytes}});
  } else {
    fmt::print("Removed {} ({:.1f} MB) from {}.{}\n", counted(removed, "workspace"),
               static_cast<double>(bytes) / 1e6, base.string(),
               in_use > 0 ? fmt::format(" Left {} in use.", in_use) : "");
  }
  return 0;
}

}  // namespace autobuild
