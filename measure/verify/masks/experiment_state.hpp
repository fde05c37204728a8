#pragma once

// What autobuild and the library that it preloads into an experiment tell each other. See experiment.hpp.

#include <array>
#include <cstdint>

namespace autobuild {

// Holds the Conditions, as six numbers.
inline constexpr const char* conditions_variable = "AUTOBUILD_CONDITIONS";
// Names the file of an ExperimentState, which all the processes of one rank share.
inline constexpr const char* state_variable = "AUTOBUILD_EXPERIMENT_STATE";
// Names the folder that holds the project's own programs.
inline constexpr const char* tree_variable = "AUTOBUILD_EXPERIMENT_TREE";

struct Conditions {
  long step = 0;        // each reading of a clock moves it on by about this many nanoseconds
  long memory_kib = 0;  // what the program is told that it uses
  long place = 0;       // an index into the dates and the hosts below
  long pattern = 0;     // chooses how the steps vary
  long traps_cycle_counter = 0;
  // Rank 0 or 1, whose clock takes the shortest steps while that of the other takes the longest. With -1, all
  // ranks' clocks are alike.
  long quickest_rank = -1;
};

// 2011-03-13 08:11:14.250137 and 2017-08-24 15:38:47.731894, which differ in every field. They lie in the
// past, so that a wait for an absolute time ends early rather than never.
inline constexpr std::array<long, 2> experiment_dates{1300003874250137000, 1503589127731894000};
inline constexpr std::array<const char*, 2> experiment_hosts{"firsthost", "secondhost"};

struct ExperimentState {
  int64_t elapsed = 0;  // nanoseconds
  int64_t clock_readings = 0;
  int64_t process_count = 0;
  std::array<int32_t, 1000> processes{};  // the process numbers that were asked for
};

}  // namespace autobuild
