// How long the shipped model takes to rank 10,000 configurations, once it is loaded.

#include <fmt/core.h>

#include "datasets/store.hpp"
#include "selector/model/advisor.hpp"
#include "support/time.hpp"

using namespace autobuild;

int main() try {
  constexpr size_t count = 10000;
  const ProgramRecord record = load_dataset({shipped_dataset()}).records.at(0);
  std::vector<Configuration> configurations(count);
  for (size_t index = 0; index < count; ++index)
    configurations[index] = record.measurements[index % record.measurements.size()].configuration;
  Advisor advisor(shipped_model());
  const Seconds started = now();
  advisor.wait_until_loaded();
  const Seconds loaded = now();
  const size_t picks =
      order_picks(advisor.predict(record.features, record.processor, configurations), 10).size();
  fmt::print("{} picks among {} configurations: {:.2f} s, after {:.2f} s to load\n", picks, count,
             (now() - loaded).count(), (loaded - started).count());
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
