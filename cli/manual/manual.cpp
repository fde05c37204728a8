#include "cli/manual/manual.hpp"

#include <fmt/core.h>

#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/text/template.hpp"

namespace autobuild {
namespace {

std::string roff(const std::string& text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "`", "");
}

std::string man_section(const CommandHelp& command) {
  std::string text = fmt::format(".SS {}\n{}.\n.PP\n.EX\n{}\n.EE\n", command.name, roff(command.description),
                                 roff(command.example));
  for (const auto& [names, value, description] : command.flags)
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(join(names, ", ")), roff(value),
                        roff(description));
  return text;
}

// A value such as "cmake|make" lists its choices.
Words choices_of(const FlagHelp& flag) {
  return contains(flag.value, "|") ? split(flag.value, "|") : Words();
}

std::string bash_case(const CommandHelp& command) {
  std::string text;
  Words names;
  for (const FlagHelp& flag : command.flags) {
    append(names, flag.names);
    if (const Words choices = choices_of(flag); !choices.empty())
      text += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, flag.names.front(), join(choices));
  }
  return text + fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, join(names));
}

std::string zsh_case(const CommandHelp& command) {
  Words specs;
  for (const FlagHelp& flag : command.flags) {
    const Words choices = choices_of(flag);
    const std::string action = !choices.empty()                           ? "(" + join(choices) + ")"
                               : matches_any(flag.value, "FILE DIR PATH") ? "_files"
                                                                          : " ";
    for (const std::string& name : flag.names) {
      specs.push_back(fmt::format("{}[{}]{}", name, replace_all(flag.description, ":", "\\:"),
                                  flag.value.empty() ? "" : ":" + flag.value + ":" + action));
    }
  }
  specs.emplace_back(command.name == "exec" ? "*::command:_normal" : "*:file:_files");
  return fmt::format("  {}) _arguments -S {} ;;\n", command.name, shell_join(specs));
}

}  // namespace

std::string manual(const std::string& kind, const std::vector<CommandHelp>& commands) {
  Words names;
  std::string details;
  for (const CommandHelp& command : commands) {
    names.push_back(kind == "zsh" ? command.name + ":" + command.description : command.name);
    details += kind == "man" ? man_section(command) : kind == "bash" ? bash_case(command) : zsh_case(command);
  }
  details.pop_back();
  return fill(read_file(shipped("manual") / (kind + ".in")),
              {{"VERSION", AUTOBUILD_VERSION}, {"NAMES", shell_join(names)}, {"DETAILS", details}});
}

}  // namespace autobuild
