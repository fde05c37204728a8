// Feeds any text to what reads whole files: the output comparison, and the model, lock, plan, settings and
// dataset. A damaged file may be refused, but only with a UsageError.

#include <sys/mman.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "datasets/format.hpp"
#include "lock/lock.hpp"
#include "measure/verify/disagreements.hpp"
#include "measure/verify/masks/mask_learning.hpp"
#include "planner/header.hpp"
#include "profiler/hardware/machine.hpp"
#include "project/variants/properties.hpp"
#include "project/variants/resolution.hpp"
#include "selector/model/model.hpp"
#include "selector/model/similarity.hpp"
#include "sparse/reading/entry_reader.hpp"
#include "support/error.hpp"

using namespace autobuild;

namespace {

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text) : descriptor_(memfd_create("input", 0)) {
    if (write(descriptor_, text.data(), text.size()) != std::ssize(text)) std::abort();
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  fs::path path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

void compare_halves(std::string_view text) {
  const std::string_view first = text.substr(0, text.size() / 2);
  const std::string_view second = text.substr(first.size());
  const MemoryFile a(first);
  const MemoryFile b(second);
  // With no mask and no tolerance, only equal bytes agree.
  if (compare_files(a.path(), b.path(), {}, {}).has_value() != (first != second)) std::abort();
  const VerifySettings lenient{.tolerance = {1e-6, 1e-6}};
  Masks masks;
  for (const auto& [line, mask] : weigh_output({a.path(), {}, b.path(), b.path(), b.path()}, {}, {}).masks) {
    if (!mask.optional) masks.add(line, mask);
  }
  Disagreements(lenient).compare("stdout", a.path(), b.path(), masks);
  compare_files(a.path(), b.path(), lenient, masks);
  holds_results(a.path(), lenient, masks);
  if (compare_files(a.path(), a.path(), lenient, masks)) std::abort();
}

void use_model(const fs::path& file) {
  const Model model = read_model(file);
  Features features;
  for (const InputScale& input : model.inputs) features.values[input.name] = 1;
  nearest_programs(model.inputs, features, model.places, 3);
  nearest_processor({}, model.info.processors);
}

void use_plan(const Json& document) {
  if (!document.contains("machines")) return;
  for (const Json& entry : document["machines"]) {
    const Plan plan = parse_plan(entry, "");
    plan.tree.choose(plan.domain().at(0.5));
    plan_header(plan, "p");
  }
}

void may_refuse(const std::function<void()>& read) {
  try {
    read();
  } catch (const UsageError&) {
    return;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view text(data, size);
  if (size < 400) compare_halves(text);
  const MemoryFile file(text);
  if (contains(text, "weights")) may_refuse([&] { use_model(file.path()); });
  if (contains(text, "winner")) may_refuse([&] { read_lock_file(file.path()); });
  if (contains(text, "machines")) may_refuse([&] { use_plan(read_json(file.path())); });
  may_refuse([&] { resolve(parse_settings(read_json(file.path()), ""), {}); });
  may_refuse([&] { Constraint(std::string(text), {"a"}, {"b"}, "").holds({{"a", "1"}}, 2); });
  may_refuse([&] { parse_properties(std::string(text), ""); });
  if (contains(text, "curve")) may_refuse([&] { read_machine(file.path()).at(1e6); });
  MatrixForm form;
  may_refuse([&] { read_entries(file.path(), form, [](const Nonzero&) {}); });
  for (const std::string& line : split(text, "\n")) may_refuse([&] { parse_dataset_line(line, ""); });
  return 0;
}
