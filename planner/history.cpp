#include "planner/history.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "project/workspace/workspace.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

constexpr int history_version = 1;
constexpr size_t largest_history = 512 << 10;
constexpr size_t surprises_read = 10;

}  // namespace

Vector record_run(const fs::path& root, const Plan& plan, size_t variant, const Values& input, double seconds,
                  std::optional<double> surprise) {
  const fs::path file = state_folder(root) / "runs.jsonl";
  Hasher measured;
  for (const Probe& probe : plan.probes) measured.add_field(std::to_string(probe.least_cost()));
  const Json subject{
      {"version", history_version}, {"plan", measured.digest()}, {"variant", plan.variants[variant]}};
  Json line = subject;
  line.update({{"input", input}, {"seconds", seconds}, {"surprise", surprise ? Json(*surprise) : Json()}});
  // One write, so that runs side by side do not mix their lines.
  std::ofstream(file, std::ios::app) << dump_json(line, -1) + "\n";
  if (!surprise && fs::file_size(file) <= largest_history) return {};

  const std::string text = read_file(file);
  if (text.size() > largest_history)
    write_atomically(file, text.substr(text.find('\n', text.size() / 2) + 1));
  std::string start = dump_json(subject, -1);
  start.back() = ',';
  Vector surprises;
  for (size_t at = text.rfind(start);
       surprise && at != std::string::npos && surprises.size() < surprises_read;
       at = at == 0 ? std::string::npos : text.rfind(start, at - 1)) {
    const Json earlier = Json::parse(text.substr(at, text.find('\n', at) - at), nullptr, false);
    if (earlier.contains("surprise") && earlier["surprise"].is_number())
      surprises.insert(surprises.begin(), earlier["surprise"].get<double>());
  }
  return surprises;
}

}  // namespace autobuild
