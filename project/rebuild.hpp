#pragma once

// A candidate that differs from an earlier one only in some files' flags, or in how it is linked, starts from
// a copy of that one's tree. What the change affects is made stale, and the project's build tool does the
// rest.

#include <optional>
#include <set>

#include "compilers/wrapper/build_record.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// What a build tool must make again. The paths are absolute.
struct Stale {
  std::set<fs::path> sources;
  std::set<fs::path> links;
};

// The sources that two recipes compile differently. Nothing if that is all of them.
std::optional<std::set<fs::path>> affected_sources(const Recipe& before, const Recipe& after,
                                                   const fs::path& tree);

std::set<fs::path> links_of(const std::vector<BuildStep>& steps);

// Makes the sources new, and removes what was linked or archived from them. `origin` is the tree before any
// build. False if that would mean touching a file outside `tree`. In the upper layer of an overlay, the
// user's own file must not show in the place of one that is removed.
bool make_stale(const Stale& stale, const fs::path& tree, const fs::path& origin, bool is_overlay);

// Whether the build tool took the hint.
bool was_remade(const Stale& stale, const std::vector<BuildStep>& steps);

}  // namespace autobuild
