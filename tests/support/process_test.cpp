#include "support/process/process.hpp"

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>

#include "support/error.hpp"
#include "support/files/file_lock.hpp"
#include "support/files/files.hpp"

using namespace autobuild;

TEST_CASE("how a command ended") {
  CHECK(run({.argv = shell("exit 3")}).describe() == "exited with status 3");
  CHECK(run({.argv = shell("kill -SEGV $$")}).status == 128 + SIGSEGV);
  CHECK(run({.argv = {"no-such-program"}}).status == 127);
  CHECK(capture({.argv = shell("echo $A; pwd; cat"), .directory = "/", .environment = {{"A", "b c"}}}).text ==
        "b c\n/\n");
}

TEST_CASE("no descendant survives, even one that called setsid and ignores signals") {
  const TemporaryDirectory folder;
  const std::string escape =
      "setsid sh -c 'trap \"\" TERM; echo $$ > pid; exec sleep 100' & until [ -s pid ]; do :; done";
  SUBCASE("when the command ends") { CHECK(run({.argv = shell(escape), .directory = folder.path()}).ok()); }
  SUBCASE("when it times out") {
    CHECK(run({.argv = shell(escape + "; trap '' TERM; sleep 100"),
               .directory = folder.path(),
               .timeout = Seconds(2)})
              .timed_out);
  }
  CHECK(kill(std::stoi(read_file(folder.path() / "pid")), 0) == -1);
}

TEST_CASE("a write that fails half way leaves the old file and nothing else") {
  const TemporaryDirectory folder;
  write_atomically(folder.path() / "lock", "old");
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit small{1000, original.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  CHECK_THROWS_AS(write_atomically(folder.path() / "lock", std::string(2000, 'x')), Failure);
  setrlimit(RLIMIT_FSIZE, &original);
  std::signal(SIGXFSZ, handler);
  CHECK(read_file(folder.path() / "lock") == "old");
  CHECK(list_folder(folder.path()).size() == 1);
}

TEST_CASE("a write to a link to a device, such as /dev/stdout, leaves the link in place") {
  const TemporaryDirectory folder;
  fs::create_symlink("/dev/null", folder.path() / "output");
  write_atomically(folder.path() / "output", "text");
  CHECK(fs::is_symlink(folder.path() / "output"));
  CHECK(list_folder(folder.path()).size() == 1);
}

TEST_CASE("shared locks exclude only an exclusive one") {
  const TemporaryDirectory folder;
  const FileLock first(folder.path() / "lock");
  const FileLock second(folder.path() / "lock");
  CHECK(first.try_lock(FileLock::Mode::shared));
  CHECK(second.try_lock(FileLock::Mode::shared));
  CHECK_FALSE(second.try_lock());
  first.unlock();
  CHECK(second.try_lock());
}
