#pragma once

// How alike two configurations are expected to be in speed.
//
// Their outlines are the more alike the more options they share. Each refinement adds an effect of its own,
// which holds best within one outline, in part across a family of compilers, and across families only if it
// acts at the link. So one trial with several changes tells something about each of them.

#include <set>

#include "compilers/space.hpp"
#include "tuner/search/strategy.hpp"

namespace autobuild {

using Spaces = std::map<std::string, Space>;     // by toolchain
using HotFiles = std::map<std::string, double>;  // source -> its share of the work

struct Point {
  struct Effect {
    int name;
    double size;  // its standard deviation
    bool portable;
    int group;
  };
  Family family = Family::gcc;
  std::string toolchain;
  std::vector<const OptionRow*> outline;
  std::vector<Effect> effects;  // by name
  double predicted = 0;         // by the network, for the outline
  double expected = 0;          // that, with the refinements' odds
};

// How much this program's speed depends on its flags, with 1 for a usual program.
struct Scales {
  double all = 1;
  std::vector<double> groups;  // further factors, by an effect's group
};

double covariance(const Point& a, const Point& b, const Scales& scales);

class Encoder {
 public:
  // `ranked` has every outline.
  Encoder(const Spaces& spaces, const std::vector<Pick>& ranked, HotFiles hot_files);

  // Most options do nothing and a few do much. So until it is tried, an option may do more than its odds say.
  void note_tried(const Configuration& configuration);

  // Two configurations gave the same code, so what they differ in does little in this program.
  void learn_from_twins(const Configuration& a, const Configuration& b);

  Point point_of(const Configuration& configuration);

 private:
  double liveliness(Family family, const Choice& choice) const;

  const Spaces& spaces_;
  std::map<Configuration, double> predicted_;
  HotFiles hot_files_;
  std::map<std::string, int> names_;
  std::map<std::string, int> groups_;
  std::set<std::pair<Family, Choice>> inert_;
  std::set<std::pair<Family, Choice>> tried_;
};

}  // namespace autobuild
