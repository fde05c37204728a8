#include <doctest/doctest.h>

#include "datasets/store.hpp"
#include "selector/advisor.hpp"
#include "support/text.hpp"

namespace autobuild {
namespace {

TEST_CASE("the shipped model was trained on the shipped data") {
  INFO("Retrain it: build/bin/autobuild train --output selector/default-model.json datasets/measurements");
  REQUIRE(fs::exists(shipped_dataset()));
  REQUIRE(fs::exists(shipped_model()));
  const Dataset dataset = load_dataset({shipped_dataset()});
  CHECK(join(dataset.warnings, "\n") == std::string());
  CHECK(read_model_info(shipped_model()).dataset_digest == dataset.digest);
}

}  // namespace
}  // namespace autobuild
