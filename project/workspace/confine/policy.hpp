#pragma once

// What autobuild tells autobuild-confine. It uses no other libraries, since that program starts for every
// run.

#include <string>
#include <vector>

#include "support/files/paths.hpp"

namespace autobuild {

// A layer is a folder that holds one candidate's files under their absolute paths: its copy of /home/me/app/x
// is LAYER/home/me/app/x.
inline fs::path in_layer(const fs::path& layer, const fs::path& path) { return layer / path.relative_path(); }

enum class ConfinementMethod {
  overlay,   // the project's path shows the layer on top of the user's files
  bind,      // the project's path shows the layer alone, which holds a copy
  landlock,  // the command runs in the copy, and can write nowhere else
  none,      // the command runs in the copy
};

// The exit status of autobuild-confine when it could not do its own job.
inline constexpr int confinement_failed = 125;

// Every path is absolute and has no links in it.
struct ConfinementPolicy {
  ConfinementMethod method = ConfinementMethod::none;
  fs::path project;
  fs::path workspace;
  fs::path directory;               // where a command finds the candidate's tree, and starts
  std::vector<fs::path> layered;    // folders outside the project whose changes go to the layer
  std::vector<fs::path> caches;     // what a run writes below these is kept for later runs, and is no output
  std::vector<fs::path> read_only;  // inputs that must never be copied
  std::vector<fs::path> writable;   // The folders that the user has allowed runs to really write to.

  // Inside a mount namespace this folder holds a file system in memory. Outside, it holds only the link
  // `original()`.
  fs::path mounts() const { return workspace / "mounts"; }
  // This path shows the user's own project. A copy links to it for the files that were too large to copy.
  fs::path original() const { return mounts() / "original"; }
  // A layer of the files below `caches`.
  fs::path cache_layer() const { return workspace / "caches"; }
  // A layer of the inputs that a run has opened for writing, and left as they were.
  fs::path opened_inputs() const { return workspace / "opened"; }
  // Holds a folder for each role, with the programs that it must not call.
  fs::path refused_programs() const { return workspace / "refused"; }
};

// A private format, which is never kept.
std::string pack(const ConfinementPolicy& policy);
ConfinementPolicy read_policy(const fs::path& file);

}  // namespace autobuild
