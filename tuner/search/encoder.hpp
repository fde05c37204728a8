#pragma once

// The surrogate's kernel: how alike two configurations are expected to be in speed.
//
// The more options two outlines share, the more alike they are. Each refinement adds an effect of its own.
// That effect holds fully within one outline and partly across one family of compilers, and it holds across
// families only if it acts at the link. So one trial with several changes tells something about each of them.

#include <set>

#include "compilers/options/toolchain_space.hpp"
#include "tuner/search/strategy.hpp"

namespace autobuild {

using ToolchainSpaces = std::map<std::string, ToolchainSpace>;  // by toolchain
using HotFiles = std::map<std::string, double>;  // Each hot source file's share of the run time.

// A configuration, encoded for the kernel.
struct Point {
  struct Effect {
    int name;
    double size;  // The prior standard deviation of the effect.
    bool portable;
    int group;
  };
  Family family = Family::gcc;
  std::string toolchain;
  std::vector<const OptionRow*> outline;
  std::vector<Effect> effects;  // Sorted by name.
  double predicted = 0;         // The network's prediction for the outline.
  double expected = 0;          // That prediction plus the prior means of the refinements.
};

// How strongly this program's speed depends on its flags, where 1 is usual.
struct Scales {
  double all = 1;
  std::vector<double> groups;  // A further factor for each group of options.
};

double covariance(const Point& a, const Point& b, const Scales& scales);

// Turns configurations into points, and remembers which options have been seen to change nothing.
class Encoder {
 public:
  // `ranked` has every outline.
  Encoder(const ToolchainSpaces& spaces, const std::vector<Pick>& ranked, HotFiles hot_files);

  // Most options do nothing and a few do a lot. So until an option has been tried, its effect is taken to be
  // wider than its prior says.
  void note_tried(const Configuration& configuration);

  // Notes that two configurations gave the same code, so the options in which they differ do little in this
  // program.
  void learn_from_twins(const Configuration& a, const Configuration& b);

  Point point_of(const Configuration& configuration);

 private:
  double liveliness(Family family, const Choice& choice) const;

  const ToolchainSpaces& spaces_;
  std::map<Configuration, double> predicted_;
  HotFiles hot_files_;
  std::map<std::string, int> names_;
  std::map<std::string, int> groups_;
  std::set<std::pair<Family, Choice>> inert_;
  std::set<std::pair<Family, Choice>> tried_;
};

}  // namespace autobuild
