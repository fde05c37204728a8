#pragma once

// Counts the calls to functions, by sending them through stubs. Only this process's memory is changed. On
// other processors than x86-64 there are no counters.

#include <array>
#include <functional>
#include <set>

#include "profiler/pc_sampler/preload/loaded_binary.hpp"

namespace autobuild {

class CallCounters {
 public:
  using Wanted = std::function<bool(const std::string& name)>;

  // Starts to count each suitable function that the binaries define or import. No other thread may be running
  // their code.
  void install(const std::vector<LoadedBinary>& binaries, const Wanted& wanted);

  // Lets the counter's functions run at full speed again. It is safe in a signal handler.
  void remove(size_t counter);

  size_t size() const { return names_.size(); }
  const std::string& name(size_t counter) const { return names_[counter]; }
  // The calls so far, or `uncounted` once the counter was removed.
  uint64_t calls(size_t counter) const {
    return patches_[counter].empty() ? uncounted : __atomic_load_n(&calls_[counter], __ATOMIC_RELAXED);
  }

 private:
  static constexpr size_t most_stubs = 16384;
  struct Patch {
    uint64_t address;
    uint64_t original;  // The eight bytes that were there.
  };
  uint64_t address_of_counter(const std::string& name);
  void patch(const std::string& name, uint64_t address, std::string_view bytes, int protection);
  bool map_stubs_near(const LoadedBinary& binary);
  uint64_t add_stub(const std::string& code);
  void count_own_functions(const LoadedBinary& binary, const Wanted& wanted);
  void count_imports(const LoadedBinary& binary, const std::vector<LoadedBinary>& own, const Wanted& wanted);

  std::array<uint64_t, most_stubs> calls_;
  std::vector<std::string> names_;
  std::map<std::string, size_t> numbers_;
  std::vector<std::vector<Patch>> patches_;
  std::set<uint64_t> patched_;
  uint64_t next_stub_ = 0;
};

}  // namespace autobuild
