#include "project/build/rebuild.hpp"

#include "project/workspace/whiteouts.hpp"

namespace autobuild {

std::optional<std::set<fs::path>> affected_sources(const Recipe& before, const Recipe& after,
                                                   const fs::path& tree) {
  const auto shared = [](const Recipe& recipe) {
    return std::tie(recipe.compilers, recipe.flags.compile, recipe.flags.replaces, recipe.profile,
                    recipe.context_profile);
  };
  if (shared(before) != shared(after)) return std::nullopt;
  std::set<fs::path> sources;
  for (const auto& [one, other] : {std::pair(&before, &after), {&after, &before}}) {
    for (const auto& [file, flags] : one->flags.files) {
      if (!other->flags.files.contains(file) || other->flags.files.at(file) != flags)
        sources.insert(tree / file);
    }
    const auto how = [](const Recipe& recipe, const std::string& file) {
      const SecondFlags& second = recipe.flags.second;
      return std::tuple(second.toolchain, second.files.at(file), second.replaces,
                        is_among(file, second.profiled) ? recipe.second.profile : fs::path());
    };
    for (const auto& [file, flags] : one->flags.second.files) {
      if (!other->flags.second.files.contains(file) || how(*other, file) != how(*one, file))
        sources.insert(tree / file);
    }
  }
  return sources;
}

std::set<fs::path> links_of(const std::vector<BuildStep>& steps) {
  std::set<fs::path> links;
  for (const BuildStep& step : steps) {
    if (!step.probe && step.source.empty() && step.output.extension() != ".o") links.insert(step.output);
  }
  return links;
}

bool make_stale(const Stale& stale, const fs::path& tree, const fs::path& origin, bool is_overlay) {
  const auto is_ours = [&](const fs::path& file) {
    return fs::is_regular_file(file) && is_within(fs::canonical(file), tree);
  };
  if (!std::ranges::all_of(stale.sources, is_ours) || !std::ranges::all_of(stale.links, is_ours))
    return false;
  for (const fs::path& source : stale.sources) fs::last_write_time(source, fs::file_time_type::clock::now());
  std::set<fs::path> products = stale.links;
  if (!stale.sources.empty()) {
    // A Makefile may not say that its archive depends on the objects.
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(tree)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".a" && !entry.is_symlink() &&
          !fs::exists(origin / file.lexically_relative(tree)))
        products.insert(file);
    }
  }
  for (const fs::path& product : products) {
    fs::remove(product);
    if (is_overlay) make_whiteout(product);
  }
  return true;
}

bool was_remade(const Stale& stale, const std::vector<BuildStep>& steps) {
  std::set<fs::path> compiled;
  for (const BuildStep& step : steps) compiled.insert(step.source);
  return std::ranges::includes(compiled, stale.sources) &&
         std::ranges::includes(links_of(steps), stale.links);
}

}  // namespace autobuild
