#pragma once

// Interleaves the runs of a round. A shared machine's speed changes by tens of percent within seconds, so two
// runs that follow each other meet different machines. Runs that take turns of some milliseconds meet the
// same one, and their ratio is several times as precise.

#include "measure/run/workload_verifier.hpp"

namespace autobuild {

struct Baseline;

// Whether the job may give work to a GPU or another accelerator.
bool may_use_device(const Baseline& baseline);

// How many cores the run kept busy from start to end: one, or all that there are. It is zero for any other
// run, which may have waited for something that would go on while it was paused.
int steadily_busy_cores(const RunRecord& run, int usable_cores);

// Each turn begins by filling the caches again, so a program with more data gets longer turns.
Seconds slice_for(double peak_bytes, double cache_bytes);

class Interleaver {
 public:
  // Decides from the baseline's first run whether the project's runs can be interleaved.
  explicit Interleaver(const PreparedProject& project);

  bool is_on() const { return most_runs_ > 1; }
  // Says that this many places interleave their rounds at the same time.
  void share_memory(size_t places) { places_ = places; }

  // Returns nothing if the builds have to run one after another. If it finds that the project's own build
  // cannot stand being interleaved, as when it needs a port to itself, no later round is.
  std::optional<std::vector<Outcome>> run(const WorkloadVerifier& verifier, const std::vector<Turn>& turns);

 private:
  bool baseline_stands_it(const WorkloadVerifier& verifier, const Turn& failed, size_t copies);

  Workspace& workspace_;
  Seconds slice_{};
  size_t most_runs_ = 1;  // How many runs the memory holds.
  size_t places_ = 1;
};

}  // namespace autobuild
