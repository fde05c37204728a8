#include "measure/run/project_tests.hpp"

#include <fmt/core.h>

#include "measure/baseline/program_traits.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {

Exit ProjectTests::run_in(const std::string& slot, const Values& values, Seconds timeout) const {
  const std::string command = project_.runner->settings_for(project_.subject(slot, values)).verify.tests;
  return project_.builder->run_in_build(slot, command, project_.workspace->log(slot), timeout);
}

ProjectTests::ProjectTests(const PreparedProject& project, Observer& observer) : project_(project) {
  const std::string& command = project.settings.verify.tests;
  if (command.empty()) return;
  observer.activity("running the project's tests on its own build");
  const Exit exit = run_in(baseline_slot, {}, share_of(project.settings.budget, Share::project_tests));
  constexpr int not_found = 127;
  if (exit.status == not_found || exit.timed_out) {
    throw UsageError(fmt::format("autobuild.json: \"verify.tests\" {}\n{}",
                                 exit.timed_out
                                     ? "takes more than a third of the budget; give a larger --budget"
                                     : "names a command that was not found",
                                 tail_of(project.workspace->log(baseline_slot), 3)));
  }
  required_ = exit.ok();
  duration_ = exit.elapsed;
  observer.step("tests", required_
                             ? fmt::format("`{}` passes in {}", printable(command), format_time(duration_))
                             : fmt::format("`{}` {} on your own build, so no candidate need pass it; see {}",
                                           printable(command), exit.describe(),
                                           fs::proximate(project.workspace->log(baseline_slot)).string()));
}

std::string ProjectTests::failure_of(const std::string& slot, const Values& values) const {
  if (!required_) return "";
  const Exit exit = run_in(slot, values, 10 * duration_ + Seconds(30));
  return exit.ok() ? ""
                   : fmt::format("{}: `{}` {}", failed_tests_reason,
                                 printable(project_.settings.verify.tests, 60), exit.describe());
}

std::string find_test_command(const fs::path& tree) {
  for (const fs::path& file : visible_files(tree)) {
    const bool ctest = file.filename() == "CTestTestfile.cmake" && contains(read_file(file), "add_test");
    const bool meson = file.filename() == "intro-tests.json" && contains(read_file(file), "\"cmd\"");
    for (fs::path folder = file.parent_path(); (ctest || meson) && is_within(folder, tree);
         folder = folder.parent_path()) {
      if (is_configured_folder(folder))
        return (ctest ? "ctest --test-dir " : "meson test -C ") +
               shell_quote(folder.lexically_relative(tree));
    }
  }
  static const Pattern target(R"((?m)^(check|tests?)\s*:($|[^=]))");
  for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
    if (!fs::is_regular_file(tree / name)) continue;
    const std::optional<std::string> found = target.first_group(read_file(tree / name));
    return found ? "make " + *found : "";
  }
  return "";
}

}  // namespace autobuild
