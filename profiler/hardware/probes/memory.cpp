#include <hwloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <random>
#include <span>

#include "profiler/hardware/probes/probes.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr size_t loads = 1U << 16U;
constexpr size_t words_in_a_line = 8;

// Memory with the same kind of pages that malloc gives a program, so that TLB misses cost the same.
class Pages {
 public:
  explicit Pages(size_t bytes)
      : bytes_(bytes),
        start_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (start_ == MAP_FAILED) throw Failure("there is not memory enough to measure it");
  }
  ~Pages() { munmap(start_, bytes_); }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  std::span<uint64_t> words() const { return {static_cast<uint64_t*>(start_), bytes_ / 8}; }

 private:
  size_t bytes_;
  void* start_;
};

[[gnu::noinline]] void stream(std::span<const uint64_t> words) {
  std::array<uint64_t, words_in_a_line> sums{};
  for (size_t at = 0; at < words.size(); at += words_in_a_line) {
    for (size_t word = 0; word < words_in_a_line; ++word) sums[word] += words[at + word];
  }
  for (uint64_t sum : sums) keep(sum);
}

// `words` are a power of two.
MemoryCosts costs_of(const std::string& name, std::span<uint64_t> words, Seconds time) {
  // One cycle through all lines, in an order that no prefetcher follows (Sattolo's shuffle).
  const size_t lines = words.size() / words_in_a_line;
  std::mt19937_64 random(1);
  for (size_t line = 0; line < lines; ++line) words[line * words_in_a_line] = line * words_in_a_line;
  for (size_t line = lines - 1; line > 0; --line)
    std::swap(words[line * words_in_a_line], words[random() % line * words_in_a_line]);

  MemoryCosts costs{name, static_cast<double>(words.size_bytes())};
  uint64_t at = 0;
  costs.latency_ns = nanoseconds_each(time / 3, loads, [&] {
    uint64_t next = at;
    for (size_t load = 0; load < loads; ++load) next = words[next];
    at = next;
  });
  costs.gather_ns = nanoseconds_each(time / 3, loads, [&] {
    uint64_t sum = 0;
    uint64_t place = random();
    for (size_t load = 0; load < loads; ++load, place += 0x9E3779B97F4A7C15U)
      sum += words[((place * place) >> 30U) & (words.size() - 1)];
    keep(sum);
  });
  const size_t sweeps = std::max<size_t>((4U << 20U) / words.size_bytes(), 1);
  costs.stream_gbs = 1 / nanoseconds_each(time / 3, static_cast<double>(sweeps * words.size_bytes()), [&] {
                       for (size_t sweep = 0; sweep < sweeps; ++sweep) stream(words);
                     });
  return costs;
}

// A thread on the first node reads each node's memory.
void probe_nodes(Machine& machine, size_t bytes, Seconds time) {
  setenv("HWLOC_PLUGINS_PATH", "/dev/null", 1);
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(topology, hwloc_topology_destroy);
  const int nodes =
      hwloc_topology_load(topology) == 0 ? hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE) : 1;
  if (nodes < 2) {
    machine.levels.push_back(machine.curve.back());
    machine.levels.back().name = "node 0";
    return;
  }
  hwloc_set_cpubind(topology, hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, 0)->cpuset,
                    HWLOC_CPUBIND_THREAD);
  for (int index = 0; index < nodes; ++index) {
    const hwloc_obj* node = hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, index);
    const std::string name = "node " + std::to_string(node->os_index);
    const Pages pages(bytes);
    if (hwloc_set_area_membind(topology, pages.words().data(), bytes, node->nodeset, HWLOC_MEMBIND_BIND,
                               HWLOC_MEMBIND_BYNODESET) != 0)
      machine.notes.push_back("memory could not be bound to " + name +
                              ", so its figures may be another node's");
    machine.levels.push_back(costs_of(name, pages.words(), time / nodes));
  }
  hwloc_set_cpubind(topology, hwloc_topology_get_allowed_cpuset(topology), HWLOC_CPUBIND_THREAD);
}

// Each thread allocates its own pages, so that they lie on its NUMA node.
double all_threads_gbs(size_t threads, size_t bytes, Seconds time) {
  const Pages pages(bytes);
  const size_t each = pages.words().size() / threads / 512 * 512;
  const auto part = [&](size_t thread) { return pages.words().subspan(thread * each, each); };
  on_threads(threads, [&](size_t thread) { std::ranges::fill(part(thread), 1); });
  return 1 / nanoseconds_each(time, static_cast<double>(4 * 8 * each * threads), [&] {
           on_threads(threads, [&](size_t thread) {
             for (int sweep = 0; sweep < 4; ++sweep) stream(part(thread));
           });
         });
}

double page_fault_ns(Seconds time) {
  constexpr size_t bytes = 16U << 20U;
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return nanoseconds_each(time, static_cast<double>(bytes) / static_cast<double>(page), [&] {
    const Pages pages(bytes);
    madvise(pages.words().data(), bytes, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < bytes; at += page) keep(++pages.words()[at / 8]);
  });
}

}  // namespace

void probe_memory(Machine& machine, Seconds time) {
  const Processor& processor = machine.processor;
  // The largest working set is far larger than the last-level cache, if the time and the memory allow.
  const double wanted = std::clamp(16.0 * static_cast<double>(processor.l3_bytes), 0x1p29, 0x1p31);
  const size_t largest = std::bit_floor(static_cast<size_t>(
      std::min({wanted, machine.memory_bytes / 4, 0x1p26 * std::max(time.count(), 1.0)})));
  if (largest < 4 * processor.l3_bytes)
    machine.notes.emplace_back("the budget kept the working sets small, so memory may look too fast");
  {
    const Pages pages(largest);
    const Seconds each = 0.55 * time / std::bit_width(largest / 8192);
    for (size_t bytes = 8192; bytes <= largest; bytes *= 2)
      machine.curve.push_back(costs_of("", pages.words().first(bytes / 8), each));
  }
  // Each cache is tried with half of its size, and the last one, which other cores share, with a quarter.
  for (const auto& [name, bytes] : {std::pair("L1", processor.l1d_bytes / 2),
                                    {"L2", processor.l2_bytes / 2},
                                    {"L3", std::min(processor.l3_bytes / 4, 8 * processor.l2_bytes)}}) {
    if (bytes == 0) continue;
    machine.levels.push_back(machine.at(static_cast<double>(std::bit_floor(bytes))));
    machine.levels.back().name = name;
  }
  probe_nodes(machine, largest, time / 10);
  machine.all_threads_gbs = all_threads_gbs(static_cast<size_t>(machine.threads), largest, time / 20);
  machine.page_fault_ns = page_fault_ns(time / 20);
}

}  // namespace autobuild
