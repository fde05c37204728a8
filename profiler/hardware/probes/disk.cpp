#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "profiler/hardware/probes/probes.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr ssize_t block = 1 << 20;

long blocks_read() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_inblock;
}

}  // namespace

void probe_disk(Machine& machine, Seconds time, const fs::path& folder) {
  std::string name = folder / "autobuild-disk-XXXXXX";
  const int file = mkstemp(name.data());
  const auto require = [&](bool done) {
    if (!done)
      throw Failure(fmt::format("cannot use a file in {}: {}", folder.string(),
                                std::strerror(errno != 0 ? errno : ENOSPC)));
  };
  require(file >= 0);
  unlink(name.c_str());
  std::mt19937_64 random(1);
  std::vector<uint64_t> buffer(block / 8);
  std::ranges::generate(buffer, std::ref(random));  // A file system cannot compress random bytes.

  const off_t size = block * std::clamp(static_cast<off_t>(32 * time.count()), off_t{8}, off_t{256});
  const auto bytes = static_cast<double>(size);
  const Seconds start = now();
  for (off_t at = 0; at < size; at += block) require(write(file, buffer.data(), block) == block);
  machine.disk.cached_write_gbs = 1e-9 * bytes / (now() - start).count();
  require(fsync(file) == 0);
  machine.disk.write_gbs = 1e-9 * bytes / (now() - start).count();

  const auto read_all = [&] {
    for (off_t at = 0; at < size; at += block) require(pread(file, buffer.data(), block, at) == block);
  };
  const auto forget = [&] { posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED); };
  machine.disk.cached_gbs = 1 / nanoseconds_each(time / 8, bytes, read_all);
  const long before = blocks_read();
  machine.disk.cold_gbs = 1 / nanoseconds_each(time / 4, bytes, [&] { forget(), read_all(); });
  if (blocks_read() == before)
    machine.notes.emplace_back("no read reached a disk, so the cold figures may be those of memory");
  forget();
  posix_fadvise(file, 0, 0, POSIX_FADV_RANDOM);
  // Each page is read only once, since a second read would find it cached.
  off_t page = 0;
  machine.disk.seek_ns = nanoseconds_each(time / 8, 1, [&] {
    if (++page % (size / 4096) == 0) forget();
    require(pread(file, buffer.data(), 4096, page * 7919 % (size / 4096) * 4096) == 4096);
  });
  close(file);
}

}  // namespace autobuild
