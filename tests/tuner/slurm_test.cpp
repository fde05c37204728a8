#include "tuner/slurm/slurm.hpp"

#include <doctest/doctest.h>

#include "support/error.hpp"

namespace autobuild {
namespace {

TEST_CASE("an array is no longer than either of Slurm's limits") {
  const std::string size = "MaxArraySize            = 1001\nMaxJobCount             = 10\n";
  CHECK(array_limit_in(size) == 1001);
  CHECK(array_limit_in(size + "SchedulerParameters     = defer,max_array_tasks=50,bf_continue\n") == 50);
  CHECK(array_limit_in(size + "SchedulerParameters     = max_array_tasks=5000\n") == 1001);
  CHECK_THROWS_AS(array_limit_in("MaxArraySize            = 0\n"), Failure);
}

TEST_CASE("a task gets as many nodes as its launcher asks srun for") {
  for (const char* launcher :
       {"srun -N 2 -n 8", "/usr/bin/srun -n8 -N2", "srun --nodes=2-4", "srun --nodes 2"})
    CHECK(nodes_of_launcher(launcher) == 2);
  for (const char* launcher : {"", "srun -n 8", "mpirun -N 4"}) CHECK(nodes_of_launcher(launcher) == 1);
}

TEST_CASE("each partition goes with each constraint, once") {
  CHECK(placements_of({}, {}).at(0).label() == "default");
  CHECK(placements_of({"b, a", "a"}, {}) == std::vector<Placement>{{"a", ""}, {"b", ""}});
  CHECK(placements_of({"a"}, {"x&y", "z"}) == std::vector<Placement>{{"a", "x&y"}, {"a", "z"}});
}

}  // namespace
}  // namespace autobuild
