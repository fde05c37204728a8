#include "support/process/time_slices.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "support/files/files.hpp"

using namespace autobuild;

namespace {

// Writes its letter 30,000 times, from a process that has left the command's process group.
SlicedCommand writer(const fs::path& folder, const std::string& letter) {
  const std::string loop = "i=0; while [ $i -lt 30000 ]; do printf " + letter + "; i=$((i + 1)); done";
  return {{.argv = shell("setsid -w sh -c " + shell_quote(loop)), .output = folder / "letters"},
          Seconds(0.005),
          folder / letter};
}

}  // namespace

TEST_CASE("commands in slices take turns, and each is charged only for its own") {
  if (!can_run_in_slices()) return (void)std::puts("skipping: the kernel does not list a process's children");
  const TemporaryDirectory folder;
  const Seconds start = now();
  const std::vector<Exit> exits = run_in_slices({writer(folder.path(), "a"), writer(folder.path(), "b")});
  const Seconds whole = now() - start;
  CHECK((exits[0].ok() && exits[1].ok()));
  CHECK(exits[0].elapsed + exits[1].elapsed <= whole);
  std::string letters = read_file(folder.path() / "letters");
  CHECK(letters.size() == 60000);
  letters.erase(std::ranges::unique(letters).begin(), letters.end());
  CHECK(letters.size() > 2);
  CHECK(static_cast<double>(letters.size()) <= whole / Seconds(0.005) + 2);
}

TEST_CASE("a command in slices that times out or fails leaves the others to finish") {
  const TemporaryDirectory folder;
  const std::vector<Exit> exits =
      run_in_slices({{{.argv = shell("while :; do :; done"), .timeout = Seconds(0.05)},
                      Seconds(0.005),
                      folder.path() / "loop"},
                     {{.argv = shell("exit 3")}, Seconds(0.005), folder.path() / "exit"},
                     writer(folder.path(), "a")});
  CHECK(exits[0].timed_out);
  CHECK(exits[1].status == 3);
  CHECK(exits[2].ok());
}
