#pragma once

// How the main program and the autobuild-model companion talk.
//
//     autobuild-model predict MODEL                   prints an empty line once loaded, then answers the
//                                                     request on its standard input
//     autobuild-model train SEED MODEL SOURCE...      prints a TrainingSummary
//     autobuild-model eval SEED TEST SOURCE...        prints an Evaluation; TEST may be empty
//     autobuild-model compare SEED MODEL SOURCE...    prints one of the methods "old" and "new"
//     autobuild-model regress TASK                    prints the outputs for a Regression in that file
//
// All of it is JSON but the predictions, whose many numbers go as CBOR. A failure is a message on standard
// error and the exit status of support/error.hpp.

#include <string>
#include <vector>

#include "compilers/options/configuration.hpp"
#include "features/features.hpp"
#include "profiler/hardware/processor.hpp"
#include "selector/model/prediction.hpp"
#include "support/process/process.hpp"

namespace autobuild {

struct PredictionRequest {
  Features features;
  Processor processor;
  std::vector<Configuration> configurations;
};

std::string format_request(const PredictionRequest& request);
PredictionRequest parse_request(std::string_view text);

std::string format_predictions(const std::vector<Prediction>& predictions);
std::vector<Prediction> parse_predictions(std::string_view bytes);

// Writes to the files "output" and "errors" in `folder`.
Command model_command(const Words& arguments, const fs::path& folder);

// Throws the companion's own UsageError, or Failure.
[[noreturn]] void throw_model_error(const Command& command, const Exit& exit);

// Throws UsageError in an installation without it.
void require_companion();

}  // namespace autobuild
