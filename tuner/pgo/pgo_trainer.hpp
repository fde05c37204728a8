#pragma once

// Makes the PGO data that configurations are built with. There are up to three stages, each with an
// instrumented build and a training run: the compiler's ordinary PGO, Clang's context-sensitive PGO after
// inlining, and BOLT's layout.

#include "tuner/space/search_space.hpp"

namespace autobuild {

class PgoTrainer {
 public:
  enum class Kind { compiler, context, layout };
  struct Stage {
    Kind kind;
    // It lacks the options that do not affect this stage, so many trials can share the stage.
    Configuration configuration;
    auto operator<=>(const Stage&) const = default;
  };

  PgoTrainer(const PreparedProject& project, const SearchSpace& search_space)
      : project_(project), search_space_(search_space) {}

  // The flags and the PGO data that the configuration is built with.
  Recipe recipe_of(const Configuration& configuration) const;

  // The stages that the configuration still needs, in order.
  std::vector<Stage> stages_left(const Configuration& configuration) const;

  // The recipe of the stage's instrumented build.
  Recipe begin(const Stage& stage) const;

  struct Result {
    std::string failure;
    bool timed_out = false;
  };
  // Makes the training run of that build, which is in `slot`, and turns its counts into PGO data.
  Result finish(const Stage& stage, const std::string& slot, Seconds timeout) const;

  // Copies the compilers' ordinary PGO data to and from a folder that other workers share. The later stages'
  // data fits only the binary that it was made with.
  void exchange_data(const fs::path& shared) const;

  // How long the baseline takes for the work of that run.
  Seconds training_time(const Stage& stage) const;

  // How much of the code the latest training run of a GCC build reached.
  const CodeReach& reach() const { return reach_; }

 private:
  void add_second_compiler(Recipe& recipe, const Configuration& configuration) const;
  bool can_stop_training(const Stage& stage) const;
  bool trains_on_part(const Stage& stage) const;
  Sampling end_of_training(const Stage& stage, Seconds timeout) const;
  fs::path folder_of(const Stage& stage) const;
  fs::path raw_folder_of(const Stage& stage) const { return folder_of(stage) += ".raw"; }
  std::string merge(const Stage& stage) const;

  const PreparedProject& project_;
  const SearchSpace& search_space_;
  mutable std::set<Stage> done_;
  mutable CodeReach reach_;
};

}  // namespace autobuild
