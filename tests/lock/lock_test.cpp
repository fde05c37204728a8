#include "lock/lock.hpp"

#include <doctest/doctest.h>

#include "support/error.hpp"
#include "support/files/files.hpp"

using namespace autobuild;

namespace {

LockEntry entry_for(const std::string& type) {
  return {.type = type,
          .winner = Winner{{"gcc-12", {{"level", "O3"}}},
                           "12.2.0",
                           {{{Language::cxx, {"-O3", "-flto"}}},
                            {{"src/a b.c", {"-O2", "-g"}}},
                            {{Language::cxx, {"-ffp-contract=off"}}},
                            {"-s"},
                            {"-static"},
                            {"-split-eh"},
                            "-flto"},
                           {.level = "-O2"},
                           ""},
          .speedup = {1.5, 1.4, 1.6},
          .settings = {.run = "./app"}};
}

}  // namespace

TEST_CASE("each processor type keeps its own entry and profile") {
  const TemporaryDirectory root;
  const auto store = [&](const std::string& type, const std::string& counts) {
    write_file(root.path() / "trained/a.gcda", counts);
    LockEntry entry = entry_for(type);
    write_lock(root.path(), entry, {root.path() / "trained"});
  };
  store("b", "old");
  store("a", "other");
  store("b", "new");
  const std::vector<LockEntry> entries = read_lock(root.path());
  REQUIRE(entries.size() == 2);
  CHECK(list_folder(root.path() / profiles_folder).size() == 2);
  CHECK(read_file(root.path() / profiles_folder / entries[0].winner->profile / "a.gcda") == "other");
  CHECK(read_file(root.path() / profiles_folder / entries[1].winner->profile / "a.gcda") == "new");
  CHECK(entries[1].winner->flags == entry_for("b").winner->flags);
  CHECK(entries[1].winner->conventions.level == "-O2");
  CHECK(entries[1].speedup.low == 1.4);
}

TEST_CASE("a damaged lock is named, and is not overwritten") {
  const TemporaryDirectory root;
  LockEntry entry = entry_for("a");
  write_lock(root.path(), entry, {});
  const std::string whole = read_file(root.path() / lock_file);
  for (const std::string& damaged :
       {"<<<<<<< HEAD\n" + whole, replace_all(whole, "\"flags\"", "\"flag\""), std::string("[]"),
        replace_all(whole, "\"replaces\"", R"("profile": "../x", "replaces")")}) {
    write_file(root.path() / lock_file, damaged);
    CHECK_THROWS_WITH_AS(read_lock(root.path()), doctest::Contains(lock_file), UsageError);
  }
  write_file(root.path() / lock_file, "{");
  CHECK_THROWS_AS(write_lock(root.path(), entry, {}), UsageError);
  CHECK(read_file(root.path() / lock_file) == "{");
}
