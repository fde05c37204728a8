#pragma once

// The profiles that configurations are built with. Each comes from an instrumented build and its run:
// the compiler's, then perhaps one counted after inlining, then perhaps BOLT's.

#include "tuner/toolbox.hpp"

namespace autobuild {

class Training {
 public:
  enum class Kind { compiler, context, layout };
  struct Stage {
    Kind kind;
    Configuration configuration;  // without the options that do not bear on it, so that many can share it
    auto operator<=>(const Stage&) const = default;
  };

  Training(const PreparedProject& project, const Toolbox& toolbox)
      : project_(project), toolbox_(toolbox) {}

  // The flags and the profiles that the configuration is built with.
  Recipe recipe_of(const Configuration& configuration) const;

  // Those that it still needs, in order.
  std::vector<Stage> stages_left(const Configuration& configuration) const;

  // The recipe of the stage's instrumented build.
  Recipe begin(const Stage& stage) const;

  struct Result {
    std::string failure;
    bool timed_out = false;
  };
  // Runs that build, which is in `slot`, and makes the profile.
  Result finish(const Stage& stage, const std::string& slot, Seconds timeout) const;

  // What the last of GCC's profiles showed.
  const CodeReach& reach() const { return reach_; }

 private:
  fs::path folder_of(const Stage& stage) const;
  fs::path raw_folder_of(const Stage& stage) const { return folder_of(stage) += ".raw"; }
  std::string merge(const Stage& stage) const;

  const PreparedProject& project_;
  const Toolbox& toolbox_;
  mutable std::set<Stage> done_;
  mutable CodeReach reach_;
};

}  // namespace autobuild
