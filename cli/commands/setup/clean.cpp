#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

struct CleanArguments {
  bool json = false;
  WorkspaceArguments workspace;
};

int clean_workspaces_command(const CleanArguments& arguments) {
  const fs::path base = arguments.workspace.base();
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

}  // namespace

void add_clean_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("clean", "Free the workspaces that are not in use, and their cached objects",
                 "--workspace /scratch/me", clean_workspaces_command);
  command.add_option("--workspace", arguments.workspace.folder, "Those in this folder")->type_name("DIR");
}

}  // namespace autobuild
