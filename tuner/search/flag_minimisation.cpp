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

Configuration lacking(const Space& space, const Configuration& configuration, const Choice& choice) {
  if (!choice.file.empty()) return configuration.without(choice);
  return space.apply(configuration,
                     {choice.option, choice.option == "level" ? "O2" : std::string(left_out), ""});
}

// The choices that can be removed, starting with those that are most likely to be needless.
std::vector<Choice> removable(const Space& space, const Configuration& configuration) {
  std::vector<Choice> choices = configuration.choices();
  std::erase_if(choices, [&](const Choice& choice) {
    return choice == Choice{"contract", "off", ""} || lacking(space, configuration, choice) == configuration;
  });
  std::ranges::reverse(choices);
  return choices;
}

class Shrinker {
 public:
  Shrinker(Roster& roster, Entrant leader, size_t trials, Seconds time)
      : roster_(roster),
        first_(leader),
        leader_(leader),
        whole_(roster.trial(leader).configuration),
        space_(roster.space_of(whole_)),
        last_trial_(roster.trials().size() + trials),
        ends_with_(roster.time_left() - time) {}

  Shrunk shrink(const std::vector<Simplified>& steps) {
    take_out_likely(steps);
    const std::map<Entrant, Choice> variants = take_out_each();
    Field needless;
    std::map<Entrant, double> losses;
    for (const auto& [entrant, choice] : variants) {
      if (!roster_.trial(entrant).speedup) continue;
      losses[entrant] = loss_of(entrant);
      // An option of the outline was likely to help from the start, so it stays unless it is shown to be
      // needless.
      const OptionRow* row = space_.row(choice);
      const bool measured = roster_.is_running(entrant);
      const double doubt =
          measured && row != nullptr && row->use == Use::outline ? 1.5 * roster_.error(entrant) : 0;
      if (losses[entrant] + doubt < std::log(smallest_gain) &&
          (choice.option != "level" || !choice.file.empty()))
        needless.push_back(entrant);
    }
    std::ranges::stable_sort(needless, {}, [&](Entrant entrant) { return losses[entrant]; });
    Shrunk result{take_out_together(needless, variants), {}};
    const std::vector<Choice> kept = roster_.trial(result.winner).configuration.choices();
    for (const auto& [entrant, choice] : variants) {
      if (losses.contains(entrant) && is_among(choice, kept))
        result.worths.push_back({choice, std::exp(losses[entrant])});
      if (entrant != result.winner) roster_.release(entrant);
    }
    if (leader_ != first_ && leader_ != result.winner) roster_.release(leader_);
    std::ranges::stable_sort(result.worths, std::greater(), &Worth::factor);
    return result;
  }

 private:
  Seconds left() const { return roster_.time_left() - ends_with_; }
  double loss_of(Entrant entrant) const { return roster_.gain(leader_) - roster_.gain(entrant); }

  // Races the trials against the leader, until the loss of each is clearly above or below the smallest gain,
  // or until only `keep` is left of the time.
  void compare(Field field, Seconds keep) {
    std::erase_if(field, [&](Entrant entrant) { return !roster_.is_running(entrant); });
    for (int round = 0; round < most_rounds && !field.empty() && roster_.is_running(leader_); ++round) {
      field.push_back(leader_);
      if (round > 0 && roster_.run_cost(field) > left() - keep) break;
      roster_.round(field);
      std::erase_if(field, [&](Entrant entrant) {
        return entrant == leader_ || (round > 0 && std::abs(loss_of(entrant) - std::log(smallest_gain)) >
                                                       2.5 * roster_.error(entrant));
      });
    }
  }

  // Races a cautious, a bolder and a very bold simplification against the leader, and goes on with the best
  // one.
  void take_out_likely(const std::vector<Simplified>& steps) {
    const Seconds keep = left() / 2;
    Seconds planned{};
    std::vector<Pick> picks;
    Sample expected;
    for (const double bearable : {0.03, 0.01, 0.06}) {
      const auto end =
          std::ranges::find_if(steps, [&](const Simplified& step) { return step.loss > bearable; });
      if (end - steps.begin() < 2 ||
          std::ranges::count(picks, end[-1].configuration, &Pick::configuration) > 0)
        continue;
      planned +=
          roster_.build_cost(end[-1].configuration).value_or(Seconds(1e9)) + 2 * roster_.run_cost({leader_});
      if (planned > keep || roster_.trials().size() + picks.size() + 4 >= last_trial_) break;
      picks.push_back({end[-1].configuration, std::log(roster_.trial(leader_).predicted)});
      expected.push_back(end[-1].loss);
    }
    const Field field = roster_.enter(picks, left(), leader_);
    compare(field, keep);
    Entrant best = leader_;
    double best_score = 0;
    for (size_t index = 0; index < field.size(); ++index) {
      const Trial& cut = roster_.trial(field[index]);
      if (!cut.speedup) continue;
      // The leader's earlier runs are biased, since they made it the leader. So only the runs beside this
      // trial count.
      const Sample gains = roster_.gains(cut.number, leader_);
      const double trust =
          1 / (1 + std::pow(roster_.noise() / surprise, 2) / static_cast<double>(gains.size()));
      const double gain = gains.empty() ? 0 : trust * hodges_lehmann(gains) - (1 - trust) * expected[index];
      const double score =
          gain + price_of_a_flag * static_cast<double>(std::ssize(whole_.choices()) -
                                                       std::ssize(cut.configuration.choices()));
      if (score <= best_score) continue;
      best = cut.number;
      best_score = score;
    }
    roster_.revive(best);
    roster_.publish(field);
    for (const Entrant entrant : field) {
      if (entrant != best) roster_.release(entrant);
    }
    leader_ = best;
    whole_ = roster_.trial(best).configuration;
  }

  std::map<Entrant, Choice> take_out_each() {
    const Seconds run = roster_.run_cost({leader_});
    const Seconds last_step =
        std::min(left() / 4, roster_.build_cost(whole_).value_or(Seconds(0)) + 2 * usual_rounds * run);
    Seconds planned = last_step;
    std::vector<Pick> picks;
    std::vector<Choice> choices;
    for (const Choice& choice : removable(space_, whole_)) {
      const Configuration variant = lacking(space_, whole_, choice);
      const std::optional<Seconds> build = roster_.build_cost(variant);
      if (!build || planned + *build + 2 * run > left() ||
          roster_.trials().size() + picks.size() + 1 >= last_trial_)
        continue;
      planned += *build + 2 * run;
      picks.push_back({variant, std::log(roster_.trial(leader_).predicted)});
      choices.push_back(choice);
    }
    const Field field = roster_.enter(picks, left(), leader_);
    compare(field, last_step);
    roster_.publish(field);
    std::map<Entrant, Choice> variants;
    for (size_t index = 0; index < field.size(); ++index) variants[field[index]] = choices[index];
    return variants;
  }

  // Two flags that do the same job each look needless alone. So if removing all needless flags loses speed,
  // half as many are tried.
  Entrant take_out_together(Field needless, const std::map<Entrant, Choice>& variants) {
    for (; needless.size() > 1; needless.resize((needless.size() + 1) / 2)) {
      Configuration shrunk = whole_;
      for (const Entrant entrant : needless) shrunk = lacking(space_, shrunk, variants.at(entrant));
      if (roster_.trials().size() >= last_trial_ ||
          roster_.build_cost(shrunk).value_or(Seconds(1e9)) > left())
        break;
      const Field field =
          roster_.enter({{shrunk, std::log(roster_.trial(leader_).predicted)}}, left(), leader_);
      if (field.empty()) break;
      compare(field, left() / 2);
      const bool holds = roster_.trial(field[0]).speedup &&
                         loss_of(field[0]) < std::log(smallest_gain) + roster_.error(field[0]) / 3;
      if (holds) roster_.revive(field[0]);
      roster_.publish(field);
      if (holds) return field[0];
      roster_.release(field[0]);
    }
    if (needless.empty()) return leader_;
    roster_.revive(needless.front());
    return needless.front();
  }

  Roster& roster_;
  Entrant first_;
  Entrant leader_;
  Configuration whole_;
  const Space& space_;
  size_t last_trial_;
  Seconds ends_with_;  // The time that will be left in the budget when the minimisation must end.
};

}  // namespace

Seconds time_to_shrink(const Roster& roster, Entrant leader) {
  if (leader == baseline_entrant) return {};
  const Configuration& whole = roster.trial(leader).configuration;
  const Seconds runs = usual_rounds * roster.run_cost({leader});
  Seconds total = 2 * runs;
  for (const Choice& choice : removable(roster.space_of(whole), whole))
    total += roster.build_cost(lacking(roster.space_of(whole), whole, choice)).value_or(Seconds(0)) + runs;
  return total;
}

Shrunk shrink(Roster& roster, Entrant leader, const std::vector<Simplified>& steps, size_t trials,
              Seconds time) {
  return Shrinker(roster, leader, trials, time).shrink(steps);
}

}  // namespace autobuild
