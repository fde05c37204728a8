// Prints a line for each core that this process may use, with the numbers of its hardware threads. Cores that
// share a cache follow each other. Of a hybrid processor, only the fastest kind of core is listed.

#include <hwloc.h>

#include <cstdio>

int main() {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  if (hwloc_topology_load(topology) != 0) return 1;
  hwloc_bitmap_t usable = hwloc_bitmap_alloc();
  hwloc_bitmap_t fastest = hwloc_bitmap_alloc();
  if (hwloc_get_cpubind(topology, usable, HWLOC_CPUBIND_PROCESS) != 0) return 1;
  for (int kind = hwloc_cpukinds_get_nr(topology, 0) - 1; kind > 0; --kind) {
    int efficiency = -1;
    hwloc_cpukinds_get_info(topology, kind, fastest, &efficiency, nullptr, nullptr, 0);
    // Some processors rank their equal cores by their highest clock, which makes many small kinds.
    if (efficiency < 0 || hwloc_cpukinds_get_nr(topology, 0) > 3) break;
    if (hwloc_bitmap_intersects(fastest, usable) == 0) continue;
    hwloc_bitmap_and(usable, usable, fastest);
    break;
  }
  hwloc_topology_restrict(topology, usable, 0);
  const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_by_depth(topology, depth, core)) != nullptr;) {
    for (int thread = -1; (thread = hwloc_bitmap_next(core->cpuset, thread)) >= 0;)
      std::printf("%d ", thread);
    std::putchar('\n');
  }
}
