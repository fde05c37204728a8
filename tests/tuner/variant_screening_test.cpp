#include "tuner/search/variant_screening.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tuner/search/search.hpp"
#include "tuner/space/variants.hpp"

using namespace autobuild;

namespace {

using Gain = std::function<std::optional<double>(const Configuration&)>;

// The first trials of a search with GCC and Clang, in which each takes a second.
Words first_trials(const std::string& variants, size_t count, const Gain& gain,
                   std::vector<Observation> seen = {}) {
  SpaceLimits limits;
  add_variants(
      parse_settings(parse_json(R"({"run": "./a {format} {tile}", "variants": )" + variants + "}", "here"),
                     "here"),
      limits);
  ToolchainSpaces spaces;
  Ranking ranking;
  for (const Toolchain& toolchain :
       {Toolchain{Family::gcc, 12},
        Toolchain{.family = Family::clang, .major = 19, .profdata = "profdata"}}) {
    const ToolchainSpace space({toolchain, {"-march=native"}, {Language::c}, {}}, limits);
    spaces.emplace(toolchain.name(), space);
    for (const Configuration& outline : space.outlines()) ranking.outlines.push_back({outline});
  }
  Search search(spaces, ranking, {}, 1);
  Words trials;
  while (seen.size() < count) {
    const BatchLimits batch{.cost = [](const auto&) { return Seconds(1); },
                            .trials_left = count - seen.size()};
    const Configuration next = search.propose(seen, batch).at(0).configuration;
    seen.push_back({next, gain(next), 0.02, {}});
    trials.push_back(describe(next));
  }
  return trials;
}

constexpr const char* formats_and_tiles =
    R"({"format": ["csr", "dia", "ell"], "tile": [1, 2, 4, 8, 16, 32, 64, 128]})";

std::optional<double> ell_and_middling_tiles(const Configuration& configuration) {
  return (configuration.has("variant:format", "ell") ? 0.5 : 0) +
         (configuration.has("variant:tile", "32") ? 0.2 : 0) -
         (configuration.has("variant:tile", "2") ? 0.2 : 0);
}

}  // namespace

TEST_CASE("each variant is tried alone with the same flags, and the recipes then get the best values") {
  CHECK(first_trials(formats_and_tiles, 9, ell_and_middling_tiles) ==
        Words{"gcc-12 O3 target=host", "gcc-12 O3 target=host {format}=dia",
              "gcc-12 O3 target=host {tile}=128", "gcc-12 O3 target=host {format}=ell",
              "gcc-12 O3 target=host {tile}=32", "gcc-12 O3 target=host {tile}=8",
              "gcc-12 O3 target=host {tile}=2", "gcc-12 O3 target=host lto pgo {format}=ell {tile}=32",
              "clang-19 O3 target=host lto pgo {format}=ell {tile}=32"});
}

TEST_CASE("the screening leaves the last trial to the strongest recipe") {
  CHECK(first_trials(formats_and_tiles, 5, ell_and_middling_tiles).back() ==
        "gcc-12 O3 target=host lto pgo {format}=ell");
  CHECK(first_trials(formats_and_tiles, 2, ell_and_middling_tiles).front() ==
        "gcc-12 O3 target=host lto pgo");
}

TEST_CASE("without a screening, the recipes get the values of the lock's winner") {
  const Observation locked{{"gcc-12", {{"level", "O2"}, {"variant:format", "ell"}}}, 0.5, 0.02, {}, true};
  CHECK(first_trials(formats_and_tiles, 2, ell_and_middling_tiles, {locked}) ==
        Words{"gcc-12 O3 target=host lto pgo {format}=ell"});
}

TEST_CASE("the screening moves to the next compiler if the first cannot build the project") {
  const Words trials = first_trials(formats_and_tiles, 9, [](const Configuration& each) {
    return each.toolchain == "gcc-12" ? std::nullopt : ell_and_middling_tiles(each);
  });
  CHECK(trials.at(1) == "clang-19 O3 target=host");
  CHECK(trials.at(4) == "clang-19 O3 target=host {format}=ell");
}
