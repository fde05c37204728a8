#include "lock/exec.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

struct ExecArguments {
  static constexpr bool runs_users_command = true;
  std::string processor;
  Words command;
};

int exec_command(const ExecArguments& arguments) {
  if (arguments.command.empty())
    throw UsageError("exec needs your build command, as in: autobuild exec -- make");
  return exec_locked(arguments.command, arguments.processor, tell);
}

}  // namespace

void add_exec_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("exec", "Run your build command with the locked configuration: exec -- make", "-- make -j8",
                 exec_command);
  command.add_option("--processor", arguments.processor, "Build for this processor type of the lock")
      ->type_name("NAME");
  parser.pass_through(command, arguments.command);
}

}  // namespace autobuild
