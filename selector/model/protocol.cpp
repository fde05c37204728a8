#include "selector/model/protocol.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {

std::string format_request(const PredictionRequest& request) {
  auto values = request.features.values;
  std::erase_if(values, [](const auto& entry) { return !std::isfinite(entry.second); });
  return dump_json(
      {{"features", values}, {"processor", request.processor}, {"configurations", request.configurations}},
      -1);
}

PredictionRequest parse_request(std::string_view text) {
  const Json json = parse_json(text, "the request");
  return {.features = {.values = json.at("features")},
          .processor = json.at("processor"),
          .configurations = json.at("configurations")};
}

std::string format_predictions(const std::vector<Prediction>& predictions) {
  Json json = Json::array();
  for (const auto& [gain, uncertainty, surprises, reasons, interval] : predictions) {
    // As raw bytes, since they are nearly all of the answer.
    std::vector<uint8_t> raw(surprises.size() * sizeof(double));
    std::ranges::copy(std::as_bytes(std::span(surprises)), std::as_writable_bytes(std::span(raw)).begin());
    json.push_back({{"gain", gain},
                    {"uncertainty", uncertainty},
                    {"surprises", Json::binary(std::move(raw))},
                    {"reasons", reasons}});
    if (interval) json.back()["interval"] = {interval->low, interval->high};
  }
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

std::vector<Prediction> parse_predictions(std::string_view bytes) {
  std::vector<Prediction> predictions;
  for (const Json& json : Json::from_cbor(bytes)) {
    const std::vector<uint8_t>& raw = json.at("surprises").get_binary();
    std::vector<double> surprises(raw.size() / sizeof(double));
    std::ranges::copy(std::as_bytes(std::span(raw)).first(surprises.size() * sizeof(double)),
                      std::as_writable_bytes(std::span(surprises)).begin());
    predictions.push_back({.gain = json.at("gain"),
                           .uncertainty = json.at("uncertainty"),
                           .surprises = std::move(surprises),
                           .reasons = json.at("reasons")});
    if (json.contains("interval"))
      predictions.back().interval = {json["interval"].at(0), json["interval"].at(1)};
  }
  return predictions;
}

void require_companion() {
  if (!is_executable(companion("autobuild-model")))
    throw UsageError("this installation has only what exec, export and check need; install all of autobuild");
}

Command model_command(const Words& arguments, const fs::path& folder) {
  require_companion();
  // The libraries start their thread pools while they load, so only the environment can prevent that. One
  // thread is also the fastest for so small a network, and always adds in the same order.
  Command command{.argv = {companion("autobuild-model")},
                  .environment = {{"OMP_NUM_THREADS", "1"}, {"OPENBLAS_NUM_THREADS", "1"}},
                  .output = folder / "output",
                  .errors = folder / "errors"};
  append(command.argv, arguments);
  return command;
}

void throw_model_error(const Command& command, const Exit& exit) {
  if (exit.status == 2) throw UsageError(std::string(trim(read_file(command.errors))));
  throw Failure(fmt::format("{} {}\n{}", command.argv[0], exit.describe(), tail_of(command.errors)));
}

}  // namespace autobuild
