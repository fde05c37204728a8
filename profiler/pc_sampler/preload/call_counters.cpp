#include "profiler/pc_sampler/preload/call_counters.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "profiler/pc_sampler/counter_names.hpp"
#include "profiler/pc_sampler/entry_patch.hpp"

namespace autobuild {
namespace {

#ifdef __x86_64__
constexpr bool can_patch = true;
#else
constexpr bool can_patch = false;
#endif

// A smaller function is inlined wherever a compiler can see it.
constexpr uint64_t smallest_function = 32;
constexpr uint64_t cache_line = 64;

}  // namespace

// The address at which the counter of this name is, or will be once something is patched for it.
uint64_t CallCounters::address_of_counter(const std::string& name) {
  const auto known = numbers_.find(name);
  return reinterpret_cast<uint64_t>(&calls_.at(known != numbers_.end() ? known->second : names_.size()));
}

void CallCounters::patch(const std::string& name, uint64_t address, std::string_view bytes, int protection) {
  const auto page = static_cast<uint64_t>(getpagesize());
  if (mprotect(at_address<void>(address / page * page), page, protection) != 0) return;
  const auto [entry, is_new] = numbers_.emplace(name, names_.size());
  if (is_new) {
    names_.push_back(name);
    patches_.emplace_back();
    calls_.at(entry->second) = 0;
  }
  Patch& saved = patches_[entry->second].emplace_back(Patch{address, 0});
  std::memcpy(&saved.original, at_address<void>(address), sizeof saved.original);
  std::memcpy(at_address<void>(address), bytes.data(), bytes.size());
  patched_.insert(address);
}

void CallCounters::remove(size_t counter) {
  // One store within a cache line is seen whole by the other threads.
  for (const auto& [address, original] : patches_[counter])
    std::memcpy(at_address<void>(address), &original, sizeof original);
  patches_[counter].clear();
}

// A jump reaches only 2 GiB, so each binary gets its stubs just below itself.
bool CallCounters::map_stubs_near(const LoadedBinary& binary) {
  constexpr uint64_t size = most_stubs * stub_size;
  constexpr uint64_t farthest = 1U << 29U;
  if (binary.holds(binary.start() + farthest)) return false;
  for (uint64_t below = 2 * size; below < std::min(binary.start(), farthest); below += size) {
    void* place = at_address<void>((binary.start() - below) / size * size);
    if (mmap(place, size, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != place)
      continue;
    next_stub_ = reinterpret_cast<uint64_t>(place);
    return true;
  }
  return false;
}

uint64_t CallCounters::add_stub(const std::string& code) {
  std::memcpy(at_address<void>(next_stub_), code.data(), code.size());
  next_stub_ += stub_size;
  return next_stub_ - stub_size;
}

void CallCounters::count_own_functions(const LoadedBinary& binary, const Wanted& wanted) {
  for (const auto& [symbol, address, size] : binary.functions()) {
    if (size < smallest_function || address % cache_line > cache_line - sizeof(uint64_t) ||
        patched_.contains(address) || patched_.size() == most_stubs)
      continue;
    const std::string name = own_counter_name(symbol);
    if (name.empty() || !wanted(name)) continue;
    if (const auto stub =
            entry_stub({at_address<char>(address), size}, address, next_stub_, address_of_counter(name)))
      patch(name, address, jump_code(address, add_stub(*stub)), PROT_READ | PROT_WRITE | PROT_EXEC);
  }
}

void CallCounters::count_imports(const LoadedBinary& binary, const std::vector<LoadedBinary>& own,
                                 const Wanted& wanted) {
  for (const auto& [symbol, entry, size] : binary.imports()) {
    uint64_t target = *at_address<uint64_t>(entry);
    // Under lazy binding the entry still leads back into the binary.
    if (binary.holds(target))
      target = reinterpret_cast<uint64_t>(dlsym(RTLD_DEFAULT, std::string(symbol).c_str()));
    Dl_info library{};
    if (patched_.size() == most_stubs || dladdr(at_address<void>(target), &library) == 0 ||
        std::ranges::any_of(own, [&](const LoadedBinary& each) { return each.holds(target); }))
      continue;
    const std::string name = library_counter_name(symbol, library.dli_fname);
    if (name.empty() || !wanted(name)) continue;
    const uint64_t stub = add_stub(forwarding_stub(target, address_of_counter(name)));
    patch(name, entry, {reinterpret_cast<const char*>(&stub), sizeof stub}, PROT_READ | PROT_WRITE);
  }
  dlerror();  // The program must not find an error of ours.
}

void CallCounters::install(const std::vector<LoadedBinary>& binaries, const Wanted& wanted) {
  for (const LoadedBinary& binary : binaries) {
    if (!can_patch || !map_stubs_near(binary)) continue;
    count_imports(binary, binaries, wanted);
    count_own_functions(binary, wanted);
  }
}

}  // namespace autobuild
