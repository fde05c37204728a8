#include <iostream>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/manual/manual.hpp"

namespace autobuild {
namespace {

struct ManualArguments {
  std::string kind;
  const CLI::App* program = nullptr;
};

CommandHelp help_of(const CLI::App& command) {
  CommandHelp help{command.get_name(), command.get_description(), Parser::example_of(command), {}};
  for (const CLI::Option* option : command.get_options()) {
    if (!option->nonpositional() || option->get_group().empty()) continue;
    FlagHelp& flag = help.flags.emplace_back(FlagHelp{
        {}, option->get_expected_min() == 0 ? "" : option->get_type_name(), option->get_description()});
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
  }
  return help;
}

int manual_command(const ManualArguments& arguments) {
  std::vector<CommandHelp> commands;
  for (const CLI::App* command : arguments.program->get_subcommands({}))
    commands.push_back(help_of(*command));
  std::cout << manual(arguments.kind, commands);
  return 0;
}

}  // namespace

void add_manual_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("manual", "Print the man page, or the completions for bash or zsh",
                 "bash > ~/.local/share/bash-completion/completions/autobuild", manual_command);
  arguments.program = command.get_parent();
  command.add_option("kind", arguments.kind)->required()->check(CLI::IsMember({"man", "bash", "zsh"}));
}

}  // namespace autobuild
