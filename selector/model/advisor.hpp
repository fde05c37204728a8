#pragma once

// The main program's side of the network. libtorch itself lives in the autobuild-model companion.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compilers/options/configuration.hpp"
#include "features/features.hpp"
#include "profiler/hardware/processor.hpp"
#include "selector/model/prediction.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

// Where `train` puts the user's own model.
fs::path user_model();

fs::path shipped_model();

// The user's own model if `train` has written one, else the shipped one.
fs::path default_model();

// What a model file says of itself. Reading it needs no libtorch.
struct ModelInfo {
  std::vector<std::string> kept;               // the features that the network takes
  std::map<std::string, std::string> dropped;  // feature -> "constant", "redundant with X", "irrelevant", ...
  std::vector<Processor> processors;           // the types that it has rows for
  int programs = 0;
  int rows = 0;
  std::string dataset_digest;
  uint64_t seed = 0;

  // The nearest processor type that has rows, if this one has none. Otherwise empty.
  std::string stand_in_for(const Processor& processor) const;
};

// Throws UsageError for a file that is not a model.
ModelInfo read_model_info(const fs::path& model);

class Advisor {
 public:
  // Starts the companion and returns at once, so that libtorch loads while the baseline builds.
  // Throws UsageError for a file that is not a model.
  explicit Advisor(const fs::path& model);
  ~Advisor();

  const ModelInfo& info() const { return info_; }

  // Waits until the companion is idle, so that its start disturbs no timed run. Throws Failure if it died.
  void wait_until_loaded();

  // One prediction for each configuration. Can be called once. Throws Failure if the companion fails.
  std::vector<Prediction> predict(const Features& features, const Processor& processor,
                                  const std::vector<Configuration>& configurations);

 private:
  struct Companion;
  ModelInfo info_;
  std::unique_ptr<Companion> companion_;
};

}  // namespace autobuild
