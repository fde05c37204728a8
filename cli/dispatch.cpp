#include "cli/dispatch.hpp"

#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/parser.hpp"
#include "support/error.hpp"

namespace autobuild {

int dispatch(const Words& words, const std::vector<CommandDeclaration>& commands) {
  Parser parser;
  for (const CommandDeclaration declare : commands) {
    // `run` may be called in a loop, and declaring the other commands takes most of a millisecond.
    if (words.empty() || words[0] != "run" || declare == add_run_command) declare(parser);
  }
  const Words own_words = parser.set_aside_users_command(words);
  const bool json = is_among("--json", own_words);
  try {
    return parser.run(own_words);
  } catch (const UsageError& error) {
    return report_error(error.what(), 2, json);
  } catch (const Interrupted& interruption) {
    return report_error("interrupted", 128 + interruption.signal, json);
  } catch (const std::exception& error) {
    return report_error(error.what(), 1, json);
  }
}

}  // namespace autobuild
