// PAPI lists presets that then fail, and the kernel accepts groups that it can never schedule, because its
// watchdog holds a counter. So every choice here is tested by counting a small loop.

#include "profiler/counters/events/passes.hpp"

#include <sched.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <optional>

#include "profiler/counters/events/kernel_events.hpp"
#include "profiler/counters/events/papi_events.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

struct WantedEvent {
  std::string_view preset;
  std::string_view substitutes;  // presets, native events or the kernel's generic ones
  std::string_view unless;       // Presets that together make this one unnecessary.
};

constexpr WantedEvent instructions{"PAPI_TOT_INS", "perf::INSTRUCTIONS"};

// The most useful events come first. Those down to the first-level misses are the ones that Cachegrind
// simulates for the shipped model.
constexpr auto wanted_events = std::to_array<WantedEvent>({
    {"PAPI_LD_INS", "LS_DISPATCH:LD_DISPATCH:LD_ST_DISPATCH"},
    {"PAPI_SR_INS", "LS_DISPATCH:STORE_DISPATCH"},
    {"PAPI_L1_DCA", "PAPI_LST_INS perf::L1-DCACHE-LOADS", "PAPI_LD_INS PAPI_SR_INS"},
    {"PAPI_BR_INS", "perf::BRANCHES"},
    {"PAPI_L1_DCM", "perf::L1-DCACHE-LOAD-MISSES"},
    {"PAPI_TOT_CYC", "perf::CYCLES"},
    {"PAPI_BR_MSP", "perf::BRANCH-MISSES"},
    {"PAPI_L2_DCM", "PAPI_L2_TCM"},
    {"PAPI_L3_TCM", "PAPI_L3_DCM perf::LLC-LOAD-MISSES"},
    {"PAPI_TLB_DM", "perf::DTLB-LOAD-MISSES"},
    {"PAPI_FP_OPS"},
    {"PAPI_DP_OPS", "", "PAPI_FP_OPS"},
    {"PAPI_SP_OPS", "", "PAPI_FP_OPS"},
});

Words spellings_of(const WantedEvent& event) {
  Words spellings{std::string(event.preset)};
  append(spellings, split(event.substitutes));
  return spellings;
}

// Loads, stores, branches and floating point, over more memory than a first-level cache holds.
std::vector<long long> count_small_loop(OpenEvents open, const Words& spellings) {
  static std::array<volatile double, 1U << 15U> cells;
  const std::unique_ptr<EventSet> events = open(getpid(), spellings);
  for (size_t at = 0; at < cells.size(); at += 8) cells[at] = cells[at] * 0.5 + 1;
  return events->stop();
}

// What `spelling` reads when it joins the pass. Nothing if it cannot join.
std::optional<long long> try_beside(const Pass& pass, const std::string& spelling) {
  Words spellings = pass.spellings;
  spellings.push_back(spelling);
  try {
    const std::vector<long long> counts = count_small_loop(pass.open, spellings);
    return counts.front() > 0 ? std::optional(counts.back()) : std::nullopt;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

// An event that reads zero is a last resort, since it may be broken, or the loop may be too small to cause
// it.
std::optional<std::string> choose_spelling(const WantedEvent& event, const Pass& empty) {
  std::optional<std::string> silent;
  for (const std::string& spelling : spellings_of(event)) {
    const std::optional<long long> count = try_beside(empty, spelling);
    if (count > 0) return spelling;
    if (count && !silent) silent = spelling;
  }
  return silent;
}

bool is_needless(const WantedEvent& event, const Words& planned) {
  const auto is_planned = [&](const std::string& preset) { return is_among(preset, planned); };
  return !event.unless.empty() && std::ranges::all_of(split(event.unless), is_planned);
}

std::optional<Pass> instruction_pass_of_papi() {
  // On a hybrid processor only one kind of core counts, and PAPI does not say for how long it did.
  if (std::filesystem::exists("/sys/devices/cpu_atom")) return std::nullopt;
  try {
    start_papi();
  } catch (const Failure&) {
    return std::nullopt;
  }
  for (const std::string& spelling : spellings_of(instructions)) {
    if (try_beside({open_papi_events}, spelling))
      return Pass{open_papi_events, {std::string(instructions.preset)}, {spelling}};
  }
  return std::nullopt;
}

}  // namespace

Pass instruction_pass() {
  if (const std::optional<Pass> pass = instruction_pass_of_papi()) return *pass;
  Pass pass{open_kernel_events, {std::string(instructions.preset)}, split(instructions.substitutes)};
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (!CPU_ISSET(core, &allowed)) continue;
    cpu_set_t only{};
    CPU_SET(core, &only);
    sched_setaffinity(0, sizeof only, &only);
    if (count_small_loop(pass.open, pass.spellings).front() > 0) return pass;
  }
  throw Failure("the counters saw no instructions in a test loop, on any core that the program may use");
}

std::vector<Pass> plan_passes() {
  const Pass empty = instruction_pass();
  std::vector<Pass> passes{empty};
  Words planned;
  for (const WantedEvent& event : wanted_events) {
    if (is_needless(event, planned)) continue;
    const std::optional<std::string> spelling = choose_spelling(event, empty);
    if (!spelling) continue;
    const auto has_room = [&](const Pass& pass) { return try_beside(pass, *spelling).has_value(); };
    auto pass = std::ranges::find_if(passes, has_room);
    if (pass == passes.end()) pass = passes.insert(passes.end(), empty);
    pass->presets.emplace_back(event.preset);
    pass->spellings.push_back(*spelling);
    planned.emplace_back(event.preset);
  }
  return passes;
}

}  // namespace autobuild
