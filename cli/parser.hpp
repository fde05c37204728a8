#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>

#include "support/process/interrupt.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// The command line's parser, to which each command adds itself.
class Parser {
 public:
  Parser();

  // Adds a command, and returns it with the struct that its options are to fill. `action` gets that struct
  // after parsing. If the struct has a member `json`, the command takes --json. If it has
  // `runs_users_command`, signals are left to that command.
  template <class Arguments>
  std::pair<CLI::App&, Arguments&> add(const std::string& name, const std::string& description,
                                       const std::string& example, int (*action)(const Arguments&)) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = add_command(name, description, example, [arguments, action] {
      if constexpr (!requires { Arguments::runs_users_command; }) catch_interrupts();
      return action(*arguments);
    });
    if constexpr (requires { arguments->json; })
      command.add_flag("--json", arguments->json, "Print one JSON document");
    return {command, *arguments};
  }

  // The words after this command's own options are a command of the user's. They go to `words` unparsed.
  void pass_through(const CLI::App& command, Words& words) { users_commands_[command.get_name()] = &words; }
  // Moves such words to their place, and returns the ones before them.
  Words set_aside_users_command(Words words) const;
  // Carries out the command, and returns its exit status. Throws UsageError for a mistake in the words.
  int run(Words words);

  static std::string example_of(const CLI::App& command);

 private:
  CLI::App& add_command(const std::string& name, const std::string& description, const std::string& example,
                        std::function<int()> action);
  std::string describe_extra_word() const;

  CLI::App program_;
  std::map<std::string, std::function<int()>> actions_;
  std::map<std::string, Words*> users_commands_;
};

}  // namespace autobuild
