#include "tuner/search/flag_minimisation.hpp"

#include <algorithm>
#include <cmath>

#include "measure/timing/confirmation.hpp"

namespace autobuild {
namespace {

constexpr int usual_rounds = 3;
constexpr int most_rounds = 30;
// The usual error of the search's estimate of a loss.
constexpr double surprise = 0.03;
constexpr double price_of_a_flag = 0.004;
// The share of the speed that all removals together may cost. Noisier runs allow as much as their error.
constexpr double bearable_loss = 0.005;

Configuration lacking(const ToolchainSpace& space, const Configuration& configuration, const Choice& choice) {
  return choice.option == "level" && choice.file.empty() ? space.apply(configuration, {"level", "O2", ""})
                                                         : space.without(configuration, choice);
}

// The choices that can be removed, starting with those that are most likely to be needless.
std::vector<Choice> removable(const ToolchainSpace& space, const Configuration& configuration) {
  std::vector<Choice> choices = configuration.choices();
  std::erase_if(choices, [&](const Choice& choice) {
    return choice == Choice{"contract", "off", ""} || lacking(space, configuration, choice) == configuration;
  });
  std::ranges::reverse(choices);
  return choices;
}

class FlagMinimiser {
 public:
  FlagMinimiser(TrialSet& trial_set, TrialId leader, size_t trials, Seconds time)
      : trial_set_(trial_set),
        first_(leader),
        leader_(leader),
        whole_(trial_set.trial(leader).configuration),
        space_(trial_set.space_of(whole_)),
        last_trial_(trial_set.trials().size() + trials),
        ends_with_(trial_set.time_left() - time) {}

  Minimised minimise_flags(const std::vector<Simplified>& steps) {
    take_out_likely(steps);
    const std::map<TrialId, Choice> variants = take_out_each();
    TrialIds needless;
    std::map<TrialId, double> losses;
    for (const auto& [id, choice] : variants) {
      if (!trial_set_.trial(id).speedup) continue;
      losses[id] = loss_of(id);
      // An option of the outline was likely to help from the start, so it stays unless it is shown to be
      // needless.
      const OptionRow* row = space_.row(choice);
      const bool measured = trial_set_.is_running(id);
      const double doubt =
          measured && row != nullptr && row->use == Use::outline ? 1.5 * trial_set_.error(id) : 0;
      if (losses[id] + doubt < allowance(id) && (choice.option != "level" || !choice.file.empty()))
        needless.push_back(id);
    }
    std::ranges::stable_sort(needless, {}, [&](TrialId id) { return losses[id]; });
    Minimised result{take_out_together(needless, variants), {}};
    const std::vector<Choice> kept = trial_set_.trial(result.winner).configuration.choices();
    for (const auto& [id, choice] : variants) {
      if (losses.contains(id) && is_among(choice, kept))
        result.contributions.push_back({choice, std::exp(losses[id])});
      if (id != result.winner) trial_set_.release(id);
    }
    if (leader_ != first_ && leader_ != result.winner) trial_set_.release(leader_);
    std::ranges::stable_sort(result.contributions, std::greater(), &Contribution::factor);
    return result;
  }

 private:
  Seconds left() const { return trial_set_.time_left() - ends_with_; }
  double loss_of(TrialId id) const { return trial_set_.gain(leader_) - trial_set_.gain(id); }

  // The loss that this trial may have. What an earlier step lost counts against it.
  double allowance(TrialId id) const {
    return std::min(std::max(bearable_loss - lost_, trial_set_.error(id)), std::log(smallest_gain));
  }

  // Races the trials against the leader, until the loss of each is clearly above or below its allowance,
  // or until only `keep` is left of the time.
  void compare(TrialIds ids, Seconds keep) {
    std::erase_if(ids, [&](TrialId id) { return !trial_set_.is_running(id); });
    for (int round = 0; round < most_rounds && !ids.empty() && trial_set_.is_running(leader_); ++round) {
      ids.push_back(leader_);
      if (round > 0 && trial_set_.run_cost(ids) > left() - keep) break;
      trial_set_.round(ids);
      std::erase_if(ids, [&](TrialId id) {
        return id == leader_ ||
               (round > 0 && std::abs(loss_of(id) - allowance(id)) > 2.5 * trial_set_.error(id));
      });
    }
  }

  // Races a cautious, a bolder and a very bold simplification against the leader, and goes on with the best
  // one.
  void take_out_likely(const std::vector<Simplified>& steps) {
    const Seconds keep = left() / 2;
    Seconds planned{};
    std::vector<Pick> picks;
    Vector expected;
    for (const double bearable : {0.03, 0.01, 0.06}) {
      const auto end =
          std::ranges::find_if(steps, [&](const Simplified& step) { return step.loss > bearable; });
      if (end - steps.begin() < 2 ||
          std::ranges::count(picks, end[-1].configuration, &Pick::configuration) > 0)
        continue;
      planned += trial_set_.build_cost(end[-1].configuration).value_or(Seconds(1e9)) +
                 2 * trial_set_.run_cost({leader_});
      if (planned > keep || trial_set_.trials().size() + picks.size() + 4 >= last_trial_) break;
      picks.push_back({end[-1].configuration, std::log(trial_set_.trial(leader_).predicted)});
      expected.push_back(end[-1].loss);
    }
    const TrialIds ids = trial_set_.enter(picks, left(), leader_);
    compare(ids, keep);
    TrialId best = leader_;
    double best_score = 0;
    for (size_t index = 0; index < ids.size(); ++index) {
      const Trial& cut = trial_set_.trial(ids[index]);
      if (!cut.speedup) continue;
      // The leader's earlier runs are biased, since they made it the leader. So only the runs beside this
      // trial count.
      const Vector gains = trial_set_.gains(cut.number, leader_);
      const double trust =
          1 / (1 + std::pow(trial_set_.noise() / surprise, 2) / static_cast<double>(gains.size()));
      const double gain = gains.empty() ? 0 : trust * hodges_lehmann(gains) - (1 - trust) * expected[index];
      const auto removed =
          static_cast<double>(std::ssize(whole_.choices()) - std::ssize(cut.configuration.choices()));
      // The reward for removing flags has a limit, so that it never outweighs a clearly measured loss.
      const double score =
          gain + std::min(price_of_a_flag * removed, std::max(bearable_loss, trial_set_.error(cut.number)));
      if (score <= best_score) continue;
      best = cut.number;
      best_score = score;
      lost_ = std::max(-gain, 0.0);
    }
    trial_set_.revive(best);
    trial_set_.publish(ids);
    for (const TrialId id : ids) {
      if (id != best) trial_set_.release(id);
    }
    leader_ = best;
    whole_ = trial_set_.trial(best).configuration;
  }

  std::map<TrialId, Choice> take_out_each() {
    const Seconds run = trial_set_.run_cost({leader_});
    const Seconds last_step =
        std::min(left() / 4, trial_set_.build_cost(whole_).value_or(Seconds(0)) + 2 * usual_rounds * run);
    Seconds planned = last_step;
    std::vector<Pick> picks;
    std::vector<Choice> choices;
    for (const Choice& choice : removable(space_, whole_)) {
      const Configuration variant = lacking(space_, whole_, choice);
      const std::optional<Seconds> build = trial_set_.build_cost(variant);
      if (!build || planned + *build + 2 * run > left() ||
          trial_set_.trials().size() + picks.size() + 1 >= last_trial_)
        continue;
      planned += *build + 2 * run;
      picks.push_back({variant, std::log(trial_set_.trial(leader_).predicted)});
      choices.push_back(choice);
    }
    const TrialIds ids = trial_set_.enter(picks, left(), leader_);
    compare(ids, last_step);
    trial_set_.publish(ids);
    std::map<TrialId, Choice> variants;
    for (size_t index = 0; index < ids.size(); ++index) variants[ids[index]] = choices[index];
    return variants;
  }

  // Two flags that do the same job each look needless alone. So if removing all needless flags loses speed,
  // half as many are tried.
  TrialId take_out_together(TrialIds needless, const std::map<TrialId, Choice>& variants) {
    for (; needless.size() > 1; needless.resize((needless.size() + 1) / 2)) {
      Configuration minimised = whole_;
      for (const TrialId id : needless) minimised = lacking(space_, minimised, variants.at(id));
      if (trial_set_.trials().size() >= last_trial_ ||
          trial_set_.build_cost(minimised).value_or(Seconds(1e9)) > left())
        break;
      const TrialIds ids =
          trial_set_.enter({{minimised, std::log(trial_set_.trial(leader_).predicted)}}, left(), leader_);
      if (ids.empty()) break;
      compare(ids, left() / 2);
      const bool holds = trial_set_.trial(ids[0]).speedup &&
                         loss_of(ids[0]) < allowance(ids[0]) + trial_set_.error(ids[0]) / 3;
      if (holds) trial_set_.revive(ids[0]);
      trial_set_.publish(ids);
      if (holds) return ids[0];
      trial_set_.release(ids[0]);
    }
    if (needless.empty()) return leader_;
    trial_set_.revive(needless.front());
    return needless.front();
  }

  TrialSet& trial_set_;
  TrialId first_;
  TrialId leader_;
  Configuration whole_;
  const ToolchainSpace& space_;
  size_t last_trial_;
  double lost_ = 0;    // The log speed that the first cut has cost.
  Seconds ends_with_;  // The time that will be left in the budget when the minimisation must end.
};

}  // namespace

Seconds time_to_minimise(const TrialSet& trial_set, TrialId leader) {
  if (leader == baseline_id) return {};
  const Configuration& whole = trial_set.trial(leader).configuration;
  const Seconds runs = usual_rounds * trial_set.run_cost({leader});
  Seconds total = 2 * runs;
  for (const Choice& choice : removable(trial_set.space_of(whole), whole))
    total +=
        trial_set.build_cost(lacking(trial_set.space_of(whole), whole, choice)).value_or(Seconds(0)) + runs;
  return total;
}

Minimised minimise_flags(TrialSet& trial_set, TrialId leader, const std::vector<Simplified>& steps,
                         size_t trials, Seconds time) {
  return FlagMinimiser(trial_set, leader, trials, time).minimise_flags(steps);
}

void estimate_contributions(const TrialSet& trial_set, TrialId id, double speedup, Strategy& strategy,
                            std::vector<Contribution>& contributions) {
  const Configuration& whole = trial_set.trial(id).configuration;
  const ToolchainSpace& space = trial_set.space_of(whole);
  std::vector<std::pair<Choice, Configuration>> without;
  for (const Choice& choice : removable(space, whole)) {
    if (std::ranges::count(contributions, choice, &Contribution::choice) == 0)
      without.emplace_back(choice, lacking(space, whole, choice));
  }
  // Without another trial, the estimates would be nothing but the prior.
  if (without.empty() || trial_set.trials().size() < 2) return;
  const Vector gains = strategy.estimate_gains(trial_set.observations(id), whole, without);
  double total = 0;
  for (const double gain : gains) total += std::max(gain, 0.0);
  const double scale = std::log(speedup) / std::max(total, std::log(speedup));
  for (size_t index = 0; index < gains.size(); ++index)
    contributions.push_back({without[index].first, std::exp(scale * gains[index]), false});
  std::ranges::stable_sort(contributions, std::greater(), &Contribution::factor);
}

}  // namespace autobuild
