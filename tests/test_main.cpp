#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

#include "support/files/files.hpp"

int main(int argc, char** argv) {
  // Property tests are seeded, and no test sees or changes the user's caches and data.
  setenv("RC_PARAMS", "seed=1 max_success=200", 0);
  const autobuild::TemporaryDirectory home;
  setenv("XDG_CACHE_HOME", (home.path() / "cache").c_str(), 1);
  setenv("XDG_DATA_HOME", (home.path() / "data").c_str(), 1);
  return doctest::Context(argc, argv).run();
}
