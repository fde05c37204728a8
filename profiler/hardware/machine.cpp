#include "profiler/hardware/machine.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

constexpr int machine_version = 1;

template <class Owner>
using Figures = std::vector<std::pair<const char*, double Owner::*>>;

const Figures<MemoryCosts> memory_figures{{"bytes", &MemoryCosts::bytes},
                                          {"latency_ns", &MemoryCosts::latency_ns},
                                          {"gather_ns", &MemoryCosts::gather_ns},
                                          {"stream_gbs", &MemoryCosts::stream_gbs}};
const Figures<DeviceCosts> device_figures{{"launch_ns", &DeviceCosts::launch_ns},
                                          {"transfer_gbs", &DeviceCosts::transfer_gbs},
                                          {"memory_gbs", &DeviceCosts::memory_gbs}};
const Figures<DiskCosts> disk_figures{{"cold_gbs", &DiskCosts::cold_gbs},
                                      {"cached_gbs", &DiskCosts::cached_gbs},
                                      {"seek_ns", &DiskCosts::seek_ns},
                                      {"write_gbs", &DiskCosts::write_gbs},
                                      {"cached_write_gbs", &DiskCosts::cached_write_gbs}};
const Figures<Machine> machine_figures{{"threads", &Machine::threads},
                                       {"memory_bytes", &Machine::memory_bytes},
                                       {"all_threads_gbs", &Machine::all_threads_gbs},
                                       {"operation_ns", &Machine::operation_ns},
                                       {"atomic_ns", &Machine::atomic_ns},
                                       {"contended_atomic_ns", &Machine::contended_atomic_ns},
                                       {"barrier_ns", &Machine::barrier_ns},
                                       {"misprediction_ns", &Machine::misprediction_ns},
                                       {"page_fault_ns", &Machine::page_fault_ns}};

template <class Owner>
Json with_figures(Json json, const Owner& owner, const Figures<Owner>& figures) {
  for (const auto& [key, member] : figures) json[key] = std::round(1e4 * owner.*member) / 1e4;
  return json;
}

template <class Owner>
Owner from_figures(const Json& json, Owner owner, const Figures<Owner>& figures) {
  for (const auto& [key, member] : figures) {
    if (!json.contains(key) || !json[key].is_number() || !(json[key] > 0))
      throw std::invalid_argument(fmt::format("\"{}\" must be a number above zero", key));
    owner.*member = json[key];
  }
  return owner;
}

// In a process of its own, since a driver may crash or hang.
void add_devices(const std::string& kind, Seconds budget, Machine& machine) {
  const TemporaryDirectory scratch;
  const Command command{.argv = {companion("autobuild-machine"), kind, std::to_string(budget.count())},
                        .output = scratch.path() / "devices",
                        .errors = scratch.path() / "errors",
                        .timeout = budget + Seconds(15)};
  if (const Exit exit = run(command); !exit.ok()) {
    const std::string said(trim(tail_of(command.errors, 1)));
    return machine.notes.push_back(fmt::format("no {} device was measured: {}", kind,
                                               said.empty() ? "the driver " + exit.describe() : said));
  }
  for (const Json& device : read_json(command.output))
    machine.devices.push_back(from_figures(device, DeviceCosts{kind, device.at("name")}, device_figures));
}

}  // namespace

MemoryCosts Machine::at(double bytes) const {
  const auto above = std::ranges::lower_bound(curve, bytes, {}, &MemoryCosts::bytes);
  if (above == curve.begin()) return curve.front();
  if (above == curve.end()) return curve.back();
  const MemoryCosts& below = above[-1];
  const double share = std::log(bytes / below.bytes) / std::log(above->bytes / below.bytes);
  MemoryCosts between;
  for (const auto& [key, member] : memory_figures)
    between.*member = below.*member * std::pow((*above).*member / below.*member, share);
  return between;
}

void to_json(Json& json, const DeviceCosts& device) {
  json = with_figures({{"kind", device.kind}, {"name", device.name}}, device, device_figures);
}

void to_json(Json& json, const Machine& machine) {
  json = with_figures({{"version", machine_version}, {"processor", machine.processor}}, machine,
                      machine_figures);
  json["disk"] = with_figures({}, machine.disk, disk_figures);
  for (const MemoryCosts& level : machine.levels)
    json["levels"].push_back(with_figures({{"name", level.name}}, level, memory_figures));
  for (const MemoryCosts& point : machine.curve)
    json["curve"].push_back(with_figures({}, point, memory_figures));
  json["devices"] = machine.devices;
  json["notes"] = machine.notes;
}

void from_json(const Json& json, Machine& machine) {
  machine = from_figures(json, Machine{.processor = json.at("processor"), .notes = json.at("notes")},
                         machine_figures);
  machine.disk = from_figures(json.at("disk"), DiskCosts(), disk_figures);
  for (const Json& level : json.at("levels"))
    machine.levels.push_back(from_figures(level, MemoryCosts{level.at("name")}, memory_figures));
  for (const Json& point : json.at("curve"))
    machine.curve.push_back(from_figures(point, MemoryCosts(), memory_figures));
  for (const Json& device : json.at("devices"))
    machine.devices.push_back(
        from_figures(device, DeviceCosts{device.at("kind"), device.at("name")}, device_figures));
  if (machine.curve.empty() || machine.levels.empty() ||
      !std::ranges::is_sorted(machine.curve, {}, &MemoryCosts::bytes))
    throw std::invalid_argument("it needs \"levels\", and a \"curve\" by growing size");
}

Machine measure_machine(Seconds budget, const fs::path& folder) {
  const TemporaryDirectory scratch;
  const Command command{
      .argv = {companion("autobuild-machine"), "host", std::to_string(0.9 * budget.count()), folder},
      .output = scratch.path() / "machine",
      .errors = scratch.path() / "errors"};
  if (const Exit exit = run(command); !exit.ok())
    throw Failure(fmt::format("measuring the machine {}\n{}", exit.describe(), tail_of(command.errors)));
  Machine machine = read_machine(command.output);
  for (const char* kind : {"opencl", "cuda"}) add_devices(kind, budget / 20, machine);
  write_atomically(machine_file(machine.processor.type()), dump_json(machine) + "\n");
  return machine;
}

fs::path machine_file(const std::string& processor_type) {
  return data_home() / "machines" / (processor_type + ".json");
}

Machine read_machine(const fs::path& file) {
  const Json document = read_json(file);
  require_version(document, machine_version, file);
  try {
    return document;
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{}: {}; `autobuild machine` writes it anew", file.string(), error.what()));
  }
}

std::optional<Machine> stored_machine(const std::string& processor_type) {
  const fs::path file = machine_file(processor_type);
  return fs::exists(file) ? std::optional(read_machine(file)) : std::nullopt;
}

}  // namespace autobuild
