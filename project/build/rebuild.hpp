#pragma once

// Partial rebuilds. A candidate that differs from an earlier one only in some files' flags, or in how it is
// linked, starts from a copy of the earlier one's tree. The files that the change affects are made stale, and
// the project's build tool does the rest. A build of only the hot sources starts from the baseline's tree in
// the same way.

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

// The parts of a project that hold its run time. The paths are absolute.
struct HotParts {
  std::set<fs::path> sources;
  std::set<fs::path> binaries;
  bool empty() const { return sources.empty(); }
};

// The sources that two recipes compile differently. Returns nothing if all sources differ.
std::optional<std::set<fs::path>> affected_sources(const Recipe& before, const Recipe& after,
                                                   const fs::path& tree);

std::set<fs::path> links_of(const std::vector<BuildStep>& steps);

// Touches the sources, and removes what was linked or archived from them. `origin` is the tree before any
// build. Returns false if that would mean touching a file outside `tree`. In the upper layer of an overlay, a
// removed file is hidden so that the user's own file does not show in its place.
bool make_stale(const Stale& stale, const fs::path& tree, const fs::path& origin, bool is_overlay);

// Whether the build tool really rebuilt the stale files.
bool was_remade(const Stale& stale, const std::vector<BuildStep>& steps);

}  // namespace autobuild
