#include "project/build/builder.hpp"

#include <doctest/doctest.h>

#include "support/files/files.hpp"

using namespace autobuild;

namespace {

// Three sources, of which two go through an archive that the Makefile never brings up to date.
struct Project {
  explicit Project(const std::string& makefile = usual) {
    write_file(root() / "Makefile", makefile);
    write_file(root() / "main.c", "int a(void), b(void); int main(void) { return __FILE__[0] + a() + b(); }");
    for (const std::string name : {"a", "b"})
      write_file(root() / (name + ".c"),
                 "#ifndef N\n#define N 1\n#endif\nint " + name + "(void) { return N; }");
    workspace.emplace(root(), folder.path() / "work");
    builder.emplace(Settings(), *workspace, 2);
    builder->build_baseline("baseline", folder.path() / "baseline.log", Seconds(100));
  }
  fs::path root() const { return folder.path() / "project"; }
  BuildOrder order(const std::string& slot, Flags flags) const {
    flags.compile[Language::c] = {"-O2"};
    return {slot, &gcc, {.flags = flags}, folder.path() / (slot + ".log")};
  }
  BuildResult build(const std::string& slot, const Flags& flags) {
    return builder->build({order(slot, flags)}, now() + Seconds(100)).at(0);
  }
  std::string log(const std::string& slot) const { return read_file(folder.path() / (slot + ".log")); }

  static constexpr const char* usual =
      "CFLAGS = -O1 -DHERE=$(CURDIR)\napp: main.o lib.a\n\tgcc $^ -Wl,-rpath,$(CURDIR) -o $@\nlib.a: | a.o "
      "b.o\n\tar rc $@ a.o b.o\n";
  TemporaryDirectory folder;
  Toolchain gcc = discover_toolchains().at(0);
  std::optional<Workspace> workspace;
  std::optional<Builder> builder;
};

const Flags changes_a{.files = {{"a.c", {"-O2", "-DN=2"}}}};

}  // namespace

TEST_CASE("a change to one file compiles only that, and gives what a clean build does") {
  Project project;
  const BuildResult clean = project.build("clean", changes_a);
  project.workspace->discard("clean");
  const BuildResult first = project.build("first", {});
  const BuildResult partial = project.build("partial", changes_a);
  CHECK_FALSE(clean.partial);
  CHECK(partial.partial);
  CHECK(contains(project.log("partial"), "a.c"));
  CHECK_FALSE(contains(project.log("partial"), "b.c"));
  CHECK(partial.identity == clean.identity);
  CHECK(partial.identity != first.identity);

  const BuildResult linked = project.build("linked", {.program = {"-no-pie"}});
  CHECK_FALSE(contains(project.log("linked"), " -c "));
  CHECK(linked.identity != first.identity);
}

TEST_CASE("a build of the hot sources keeps the baseline's other objects, and a whole build does not") {
  Project project;
  BuildOrder order = project.order("hot", {});
  order.hot.sources = {project.workspace->tree() / "a.c"};
  const BuildResult hot = project.builder->build({order}, now() + Seconds(100)).at(0);
  CHECK((hot.failure.empty() && hot.hot_only));
  CHECK(contains(project.log("hot"), "a.c"));
  CHECK_FALSE(contains(project.log("hot"), "b.c"));
  const BuildResult whole = project.build("whole", {});
  CHECK_FALSE(whole.hot_only);
  CHECK(contains(project.log("whole"), "b.c"));
  CHECK(whole.identity != hot.identity);
}

TEST_CASE("a build of the hot parts leaves the other programs as the baseline linked them") {
  Project project("all: app tool\napp tool: main.o a.o b.o\n\tgcc $^ -o $@\n");
  const auto content = [&](const std::string& slot, const char* name) {
    return read_file(project.workspace->tree_of(slot) / name);
  };
  BuildOrder order = project.order("hot", {});
  order.hot = {{project.workspace->tree() / "a.c"}, {project.workspace->tree() / "app"}};
  REQUIRE(project.builder->build({order}, now() + Seconds(100)).at(0).hot_only);
  CHECK((content("hot", "app") != content("baseline", "app")));
  CHECK((content("hot", "tool") == content("baseline", "tool")));
  project.build("whole", {});
  CHECK((content("whole", "tool") != content("baseline", "tool")));
}

TEST_CASE("a toolchain that cannot build on the baseline's objects gets whole builds") {
  Project project;
  BuildOrder order = project.order("hot", {});
  order.recipe.flags.compile[Language::c] = {"-O2", "-Da=renamed"};
  order.hot.sources = {project.workspace->tree() / "a.c"};
  const BuildResult result = project.builder->build({order}, now() + Seconds(100)).at(0);
  CHECK((result.failure.empty() && !result.hot_only));
  CHECK_FALSE(project.builder->mixes_with_baseline(project.gcc));
  CHECK(project.builder->rebuilds_in_part());
}

TEST_CASE("a build tool that ignores what is stale gets a clean build") {
  Project project("done:\n\tgcc -O1 -c a.c\n\tgcc -O1 a.o b.c main.c -o app\n\ttouch done\n");
  const BuildResult first = project.build("first", {});
  const BuildResult second = project.build("second", changes_a);
  CHECK(second.failure.empty());
  CHECK(second.identity != first.identity);
  CHECK_FALSE(project.builder->rebuilds_in_part());
}

TEST_CASE("builds side by side give what they would one after another") {
  Project project;
  if (project.builder->parallel_builds() == 1)
    return void(std::puts("skipping a test that needs mount namespaces"));
  const std::vector<BuildResult> both = project.builder->build(
      {project.order("one", {}), project.order("two", changes_a)}, now() + Seconds(100));
  for (const char* slot : {"one", "two"}) project.workspace->discard(slot);
  CHECK(both.at(0).identity != both.at(1).identity);
  CHECK(both.at(1).identity == project.build("alone", changes_a).identity);
}
