#include "tuner/search/neighbours.hpp"

namespace autobuild {

std::vector<Neighbours::Change> Neighbours::changes_to(const Configuration& leader) const {
  std::vector<Change> changes;
  for (const OptionRow& row : spaces_.at(leader.toolchain).rows()) {
    if (row.use == Use::repair) continue;
    changes.push_back(
        {{row.option, leader.has(row.option, row.value) ? std::string(left_out) : row.value, ""}, &row});
  }
  return changes;
}

const Neighbours::Change& Neighbours::any_of(const std::vector<Change>& changes) {
  std::vector<double> weights;
  weights.reserve(changes.size());
  for (const Change& change : changes) weights.push_back(change.row->prior.spread + change.row->prior.mean);
  return changes[std::discrete_distribution<size_t>(weights.begin(), weights.end())(random_)];
}

Configuration Neighbours::with_some(Configuration configuration, const std::vector<Change>& changes,
                                    const Words& files) {
  const ToolchainSpace& space = spaces_.at(configuration.toolchain);
  for (int count = std::uniform_int_distribution(2, 4)(random_); count > 0; --count) {
    Choice choice = any_of(changes).choice;
    for (const std::string& file : files) {
      choice.file = file;
      configuration = space.apply(configuration, choice);
    }
  }
  return configuration;
}

void Neighbours::add_changes(const Configuration& leader, int draws, std::set<Configuration>& pool) {
  const std::vector<Change> changes = changes_to(leader);
  std::map<std::string, std::vector<Change>> groups;
  std::vector<Change> refinements;
  for (const Change& change : changes) {
    pool.insert(spaces_.at(leader.toolchain).apply(leader, change.choice));
    groups[change.row->group].push_back(change);
    if (change.row->use == Use::refinement) refinements.push_back(change);
  }
  Words hot;
  for (const auto& [file, share] : hot_files_) hot.push_back(file);
  for (int draw = 0; draw < draws; ++draw) {
    pool.insert(with_some(leader, groups[any_of(changes).row->group], {""}));
    pool.insert(with_some(leader, refinements.empty() || draw % 2 == 0 ? changes : refinements, {""}));
    if (hot.empty() || leader.has("lto")) continue;
    const size_t one = std::uniform_int_distribution<size_t>(0, 2 * hot.size() - 1)(random_);
    pool.insert(with_some(leader, changes, one < hot.size() ? Words{hot[one]} : hot));
  }
}

void Neighbours::add_crossings(const Configuration& a, const Configuration& b,
                               std::set<Configuration>& pool) const {
  const ToolchainSpace& space = spaces_.at(a.toolchain);
  for (Configuration crossed : {a, outline_of(a)}) {
    for (const Choice& choice : b.choices()) {
      const OptionRow* row = space.row(choice);
      if (row != nullptr && (row->use == Use::refinement || !choice.file.empty()))
        crossed = space.apply(crossed, choice);
    }
    pool.insert(crossed);
  }
}

}  // namespace autobuild
