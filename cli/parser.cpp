#include "cli/parser.hpp"

#include <iostream>

#include "support/error.hpp"
#include "support/text/spelling.hpp"

namespace autobuild {
namespace {

constexpr std::string_view example_label = "Example: ";

}  // namespace

Parser::Parser()
    : program_("Finds the compiler and flags that make a C, C++ or Fortran project fastest.", "autobuild") {
  program_.set_version_flag("--version", "autobuild " AUTOBUILD_VERSION);
  program_.footer("Start with: autobuild tune --run \"./app input\"");
  program_.require_subcommand(1);
}

CLI::App& Parser::add_command(const std::string& name, const std::string& description,
                              const std::string& example, std::function<int()> action) {
  actions_[name] = std::move(action);
  return *program_.add_subcommand(name, description)
              ->footer(std::string(example_label) + "autobuild " + name + " " + example);
}

std::string Parser::example_of(const CLI::App& command) {
  return command.get_footer().substr(example_label.size());
}

Words Parser::set_aside_users_command(Words words) const {
  if (words.empty() || !users_commands_.contains(words[0])) return words;
  const CLI::App& command = *program_.get_subcommand(words[0]);
  auto start = words.begin() + 1;
  while (start < words.end() && *start != "--" && start->starts_with('-')) {
    const CLI::Option* option = command.get_option_no_throw(*start);
    start += option != nullptr && option->get_expected_min() > 0 && start + 1 < words.end() ? 2 : 1;
  }
  users_commands_.at(words[0])->assign(start + (start != words.end() && *start == "--" ? 1 : 0), words.end());
  words.erase(start, words.end());
  return words;
}

std::string Parser::describe_extra_word() const {
  const std::string extra = printable(program_.remaining(true).at(0));
  if (!extra.starts_with('-'))
    return "unexpected argument \"" + extra + "\"; a command with spaces needs quotes";
  Words flags{"--help"};
  for (const CLI::App* command : program_.get_subcommands()) {
    for (const CLI::Option* option : command->get_options()) flags.push_back(option->get_name());
  }
  return "unknown flag " + extra + "; did you mean " + nearest_word(extra, flags) + "?";
}

int Parser::run(Words words) {
  if (words.empty()) {
    std::cerr << program_.help();
    return 2;
  }
  if (words[0] == "help") words = words.size() > 1 ? Words{words[1], "--help"} : Words{"--help"};
  if (!words[0].starts_with('-') && !actions_.contains(words[0])) {
    Words names;
    for (const auto& [name, action] : actions_) names.push_back(name);
    throw UsageError("unknown command \"" + printable(words[0]) + "\"; did you mean \"" +
                     nearest_word(words[0], names) + "\"?");
  }
  try {
    program_.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    return program_.exit(request);
  } catch (const CLI::ExtrasError&) {
    throw UsageError(describe_extra_word());
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see --help");
  }
  return actions_.at(program_.get_subcommands().front()->get_name())();
}

}  // namespace autobuild
