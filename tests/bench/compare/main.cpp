// compare_methods PROJECT FOLDER SEED [--real]
//
// Gives each method that has no METHOD.json in FOLDER the project's budget. Then re-times the winners of
// every such file into FOLDER/result, unless that is up to date. With --real, it compares `tune` with the
// standard recipes alone.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/files/files.hpp"
#include "support/parallel.hpp"
#include "tests/bench/compare/real_application.hpp"
#include "tests/bench/compare/retiming.hpp"

using namespace autobuild;

int main(int argc, char** argv) try {
  if (argc < 4) return 2;
  const fs::path root = fs::canonical(argv[1]);
  const fs::path folder = argv[2];
  const ProjectOptions options{root, load_settings(root), default_workspace_base(), usable_processors()};
  const fs::path result = folder / "result";
  if (argc > 4) {
    if (!fs::exists(result))
      write_atomically(result,
                       dump_json(bench::compare_with_recipes(options, std::stoull(argv[3])), -1) + "\n");
    return 0;
  }
  for (const std::string method : {"recipes", "random", "tune"}) {
    const fs::path file = folder / (method + ".json");
    if (!fs::exists(file))
      write_atomically(file, dump_json(bench::attempt(method, options, std::stoull(argv[3]))));
  }
  std::map<std::string, bench::Attempt> attempts;
  bool current = fs::exists(result);
  for (const fs::path& file : list_folder(folder)) {
    if (file.extension() != ".json") continue;
    attempts[file.stem()] = read_json(file);
    current = current && fs::last_write_time(file) < fs::last_write_time(result);
  }
  if (!current) write_atomically(result, dump_json(bench::retime(attempts, options), -1) + "\n");
} catch (const std::exception& error) {
  fmt::print(stderr, "{}: {}\n", argv[1], error.what());
  return 1;
}
