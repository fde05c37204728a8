#include "project/build/object_cache.hpp"

#include <doctest/doctest.h>

#include <thread>

#include "project/workspace/workspace.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"

using namespace autobuild;

namespace {

// A project whose compilers are slow enough to be worth caching.
struct CachedProject {
  CachedProject() {
    fs::create_directory(cache());
    set_compiler("gcc", "");
    set_compiler("gfortran", "");
  }
  fs::path cache() const { return folder.path() / "cache"; }
  void write(const std::string& name, const std::string& text) const {
    write_file(folder.path() / name, text + "\n");
    std::this_thread::sleep_for(
        std::chrono::milliseconds(15));  // A file that has only just changed is not cached.
  }
  void set_compiler(const std::string& name, const std::string& flags) const {
    write("bin/" + name,
          "#!/bin/sh\ncase \" $* \" in *' -c '*) sleep 0.16 ;; esac\nexec " + name + " " + flags + " \"$@\"");
    fs::permissions(folder.path() / "bin" / name, fs::perms::owner_all);
  }
  // Compiles through the cache, and checks the object against the compiler's own. Returns whether it was a
  // hit.
  bool compile(const std::string& command) const {
    const auto object_from = [&](Words argv) {
      fs::remove(folder.path() / "a.o");
      append(argv, split((folder.path() / "bin" / command).string() + " -c -o a.o"));
      REQUIRE(capture({.argv = argv, .directory = folder.path()}).exit.ok());
      return read_file(folder.path() / "a.o");
    };
    const std::string expected = object_from({});
    for (const char* side_output : {"a.d", "own.mod"}) fs::remove(folder.path() / side_output);
    CHECK((object_from({companion("autobuild-object-cache"), cache(),
                        command.starts_with("gcc") ? "c" : "fortran"}) == expected));
    return take_cache_use(cache(), Seconds(1)).hits > 0;
  }
  TemporaryDirectory folder;
};

}  // namespace

TEST_CASE("a cached object is served until a header, the search path's contents or the compiler changes") {
  const CachedProject project;
  const std::string command = "gcc -O2 -g -MD -Igenerated -Iinclude a.c";
  project.write("a.c", "#include <size.h>\nint f(int x) { return x * SIZE + __builtin_LINE(); }");
  project.write("include/size.h", "#define SIZE 3");
  CHECK_FALSE(project.compile(command));
  CHECK(project.compile(command));
  CHECK(contains(read_file(project.folder.path() / "a.d"), "include/size.h"));

  const auto earlier = fs::last_write_time(project.folder.path() / "include/size.h");
  project.write("include/size.h", "#define SIZE 4");
  fs::last_write_time(project.folder.path() / "include/size.h", earlier);
  CHECK_FALSE(project.compile(command));
  project.write("generated/size.h", "#define SIZE 5");
  CHECK_FALSE(project.compile(command));
  project.set_compiler("gcc", "-fno-omit-frame-pointer");
  CHECK_FALSE(project.compile(command));
  CHECK(project.compile(command));

  for (const fs::path& entry : list_folder(project.cache())) fs::resize_file(entry, fs::file_size(entry) - 1);
  CHECK_FALSE(project.compile(command));
}

TEST_CASE("a cached Fortran object follows its modules and included files, and its own module is written") {
  const CachedProject project;
  const auto set_module = [&](const std::string& size) {
    project.write("sizes.f90", "module sizes\ninteger, parameter :: n = " + size + "\nend module");
    REQUIRE(capture({.argv = split("gfortran -fsyntax-only sizes.f90"), .directory = project.folder.path()})
                .exit.ok());
  };
  set_module("3");
  project.write("step.inc", "x = x + 1");
  project.write("a.f90",
                "module own\nUSE & ! the sizes\n  Sizes\ncontains\nsubroutine f(x)\nx = n\ninclude "
                "'step.inc'\nend subroutine\nend module");
  const std::string command = "gfortran -O2 a.f90";
  CHECK_FALSE(project.compile(command));
  CHECK(project.compile(command));
  CHECK(fs::exists(project.folder.path() / "own.mod"));
  set_module("4");
  CHECK_FALSE(project.compile(command));
  project.write("step.inc", "x = x + 2");
  CHECK_FALSE(project.compile(command));
}

TEST_CASE("a compilation with inputs or outputs that are not understood is never cached") {
  const CachedProject project;
  project.write("data.bin", "1");
  project.write("a.c", R"(__asm__(".data\n.incbin \"data.bin\"");)");
  project.write("b.c", "int b;");
  for (const char* command : {"gcc a.c", "gcc -fstack-usage b.c"}) {
    project.compile(command);
    CHECK_FALSE(project.compile(command));
  }
}

TEST_CASE("the entries that were used longest ago go first, across workspaces") {
  const TemporaryDirectory base;
  std::vector<fs::path> entries;
  for (int age = 0; const char* workspace : {"a", "b", "a"}) {
    write_file(base.path() / workspace / workspace_lock, "");
    const fs::path& entry = entries.emplace_back(base.path() / workspace / object_cache_folder /
                                                 (std::to_string(age) + cache_entry_extension));
    write_file(entry, std::string(100, 'x'));
    fs::last_write_time(entry, fs::file_time_type::clock::now() - std::chrono::hours(age++));
  }
  trim_object_caches(base.path(), 250);
  CHECK(std::ranges::count_if(entries, [](const fs::path& each) { return fs::exists(each); }) == 2);
  CHECK_FALSE(fs::exists(entries[2]));
  remove_workspace(base.path() / "a");
  CHECK_FALSE(fs::exists(entries[0]));
}
