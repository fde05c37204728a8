#pragma once

// What autobuild and autobuild-sampler.so tell each other. The format is private to one release.
//
// The sampler is preloaded into the unmodified program. At each tick of the program's CPU time it records the
// program counter. It can also count the calls to named functions, note when each count is reached, and stop
// the program there.

#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace autobuild {

// Names a folder that holds the `request_file`. Each sampled process leaves a record there.
inline constexpr const char* samples_variable = "AUTOBUILD_SAMPLES";
inline constexpr const char* request_file = "request";
inline constexpr const char* record_extension = ".samples";
// A process makes this file after its record, if it has stopped as it was asked to.
inline constexpr const char* stopped_file = "stopped";

// The counter that all library calls for formatted output share, since compilers turn one into another.
inline constexpr const char* output_counter = "@output";

struct Sampling {
  enum class Mode {
    off,
    samples,  // It counts no calls.
    survey,   // It counts the calls to every function that is not called too often.
    follow,   // It notes when each of the `points` is reached.
    stop,     // It also stops the program once a few of the counters have reached their last points.
    train,    // It also has an instrumented program write its counts before it stops.
  };
  Mode mode = Mode::off;
  long rank = 0;     // Only this rank follows the points.
  double limit = 0;  // The seconds after which a run that is to be stopped stops anyway.
  std::map<std::string, std::vector<uint64_t>> points;  // For each counter, ascending numbers of calls.
  std::string tree;                                     // The folder with the project's own binaries.

  bool stops() const { return mode == Mode::stop || mode == Mode::train; }
};

inline std::string pack(const Sampling& sampling) {
  std::string text = sampling.tree + '\0' + std::to_string(static_cast<int>(sampling.mode)) + " " +
                     std::to_string(sampling.rank) + " " + std::to_string(sampling.limit);
  for (const auto& [name, counts] : sampling.points) {
    text += "\n" + name + " " + std::to_string(counts.size());
    for (const uint64_t count : counts) text += " " + std::to_string(count);
  }
  return text;
}

inline Sampling read_sampling(std::istream& stream) {
  Sampling sampling;
  int mode = 0;
  std::getline(stream, sampling.tree, '\0') >> mode >> sampling.rank >> sampling.limit;
  sampling.mode = static_cast<Sampling::Mode>(mode);
  std::string name;
  for (size_t size = 0; stream >> name >> size;) {
    std::vector<uint64_t>& counts = sampling.points[name];
    counts.resize(size);
    for (uint64_t& count : counts) stream >> count;
  }
  return sampling;
}

// A record is a header, its arrays in the header's order, each counter's name, and then a RawBinary and a
// path for each loaded binary. Names and paths end in a zero byte. Times are seconds since the process began.
struct RecordHeader {
  int64_t rank = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  uint64_t samples = 0;
  uint64_t passages = 0;
  uint64_t counters = 0;  // The array holds each one's total, or `uncounted`.
};

// The total of a counter that was given up because its function is called too often.
inline constexpr uint64_t uncounted = UINT64_MAX;

struct RawSample {
  uint64_t address;
  double seconds;
};

struct RawPassage {
  uint32_t counter;
  float seconds;
  uint64_t calls;
};

struct RawBinary {
  uint64_t base;  // What the loader added to the addresses in the file.
  uint64_t start;
  uint64_t end;
};

}  // namespace autobuild
