#include "project/build/link_graph.hpp"

#include "compilers/wrapper/commands/archive.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {
namespace {

// A shared library is often linked by another name than it was made under.
fs::path resolved(const fs::path& file) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(file, unreadable);
  return unreadable ? file : real;
}

ptrdiff_t shared_folders(const fs::path& a, const fs::path& b) {
  return std::distance(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first);
}

}  // namespace

LinkGraph::LinkGraph(const std::vector<BuildStep>& steps) {
  for (const BuildStep& step : steps) {
    if (step.probe || step.failed) continue;
    const fs::path output = resolved(step.output);
    if (!step.source.empty()) units_.emplace(output, &step);
    if (!step.source.empty() || is_among("-c", step.flags)) {
      objects_.emplace(output.filename(), output);
      continue;
    }
    std::ranges::transform(step.inputs, std::back_inserter(inputs_[output]), resolved);
  }
}

// A link's inputs, or an archive's members. A member has only a file name, so it is taken for the object of
// that name that lies nearest to the archive.
std::vector<fs::path> LinkGraph::parts_of(const fs::path& file) const {
  if (const auto link = inputs_.find(file); link != inputs_.end()) return link->second;
  std::vector<fs::path> parts;
  for (const ObjectPlace& member :
       units_.contains(file) ? std::vector<ObjectPlace>() : archive_members(file)) {
    const auto [first, last] = objects_.equal_range(member.name);
    const auto nearest = std::ranges::max_element(
        first, last, {}, [&](const auto& object) { return shared_folders(object.second, file); });
    parts.push_back(nearest != last ? nearest->second : file / member.name);
  }
  return parts;
}

void LinkGraph::add_parts(const fs::path& file, std::set<fs::path>& reached) const {
  if (!reached.insert(file).second) return;
  for (const fs::path& part : parts_of(file)) add_parts(part, reached);
}

std::set<const BuildStep*> LinkGraph::units_in(const fs::path& product) const {
  std::set<fs::path> reached;
  add_parts(resolved(product), reached);
  std::set<const BuildStep*> units;
  for (const fs::path& file : reached) {
    const auto [first, last] = units_.equal_range(file);
    for (const auto& [output, unit] : std::ranges::subrange(first, last)) units.insert(unit);
  }
  return units;
}

std::vector<fs::path> LinkGraph::final_products() const {
  std::set<fs::path> read;
  for (const auto& [output, inputs] : inputs_) read.insert(inputs.begin(), inputs.end());
  std::vector<fs::path> products;
  for (const auto& [output, inputs] : inputs_) {
    if (!read.contains(output)) products.push_back(output);
  }
  return products;
}

bool LinkGraph::has_reworked_objects() const {
  std::set<fs::path> reached;
  for (const auto& [output, inputs] : inputs_) add_parts(output, reached);
  const auto is_of_unknown_origin = [&](const fs::path& file) {
    return file.extension() == ".o" && !objects_.contains(file.filename()) && !inputs_.contains(file);
  };
  return std::ranges::any_of(reached, is_of_unknown_origin) &&
         std::ranges::any_of(units_, [&](const auto& unit) { return !reached.contains(unit.first); });
}

std::vector<StartedProgram> parse_program_log(std::string_view log, std::string_view record) {
  const Words words = unpack_words(log);
  std::map<std::string, size_t> first_starts;
  for (size_t at = 0; at + 1 < words.size(); at += 2)
    first_starts.emplace(fs::path(words[at + 1]).filename(), std::strtoul(words[at].c_str(), nullptr, 10));
  const std::vector<BuildStep> steps = parse_steps(record);
  const auto last = std::find_if(steps.rbegin(), steps.rend(), [](const BuildStep& step) {
    return !step.probe && !step.preprocesses && !step.source.empty();
  });
  std::vector<StartedProgram> programs;
  programs.reserve(first_starts.size());
  for (const auto& [name, size] : first_starts)
    programs.push_back({name, std::ssize(parse_steps(record.substr(0, size))) < steps.rend() - last});
  return programs;
}

Words generator_steps(const LinkGraph& graph, const std::vector<StartedProgram>& started,
                      const std::string& workload) {
  const Words named = split(workload, " \t\n/\"';&|()");
  std::set<const BuildStep*> in_generators;
  std::set<const BuildStep*> in_others;
  for (const fs::path& product : graph.final_products()) {
    const auto start = std::ranges::find(started, product.filename().string(), &StartedProgram::name);
    const bool generates =
        start != started.end() && start->before_a_compilation && !is_among(start->name, named);
    (generates ? in_generators : in_others).merge(graph.units_in(product));
  }
  std::set<std::string> names;
  for (const BuildStep* unit : in_generators) names.insert(unit->name);
  for (const BuildStep* unit : in_others) names.erase(unit->name);
  return {names.begin(), names.end()};
}

}  // namespace autobuild
