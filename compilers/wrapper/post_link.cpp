#include "compilers/wrapper/post_link.hpp"

namespace autobuild {

std::string layout_profile_name(const fs::path& executable) {
  return executable.filename().string() + ".fdata";
}

Words bolt_command(const Recipe& recipe, const fs::path& executable, const fs::path& result) {
  const std::string profile = recipe.layout.folder / layout_profile_name(executable);
  Words command{recipe.bolt, executable, "-o", result};
  if (recipe.layout.mode == ProfileMode::generate) {
    append(command, {"-instrument", "-instrumentation-file=" + profile, "-instrumentation-file-append-pid"});
    return command;
  }
  if (recipe.layout.mode == ProfileMode::none || !fs::exists(profile)) return {};
  command.push_back("-data=" + profile);
  append(command, recipe.flags.bolt);
  return command;
}

}  // namespace autobuild
