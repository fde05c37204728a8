#include "tuner/search/encoder.hpp"

#include <algorithm>

namespace autobuild {
namespace {

int number_of(const std::string& text, std::map<std::string, int>& numbers) {
  return numbers.try_emplace(text, static_cast<int>(numbers.size())).first->second;
}

}  // namespace

Encoder::Encoder(const ToolchainSpaces& spaces, const Ranking& ranking, HotFiles hot_files)
    : spaces_(spaces), refinements_(ranking.refinements), hot_files_(std::move(hot_files)) {
  for (const Pick& pick : ranking.outlines) outlines_[pick.configuration] = pick;
}

void Encoder::learn_from_twins(const Configuration& a, const Configuration& b) {
  if (a.toolchain != b.toolchain) return;
  for (const auto& [one, other] : {std::pair(&a, &b), {&b, &a}}) {
    const std::vector<Choice> shared = other->choices();
    for (const Choice& choice : one->choices()) {
      if (!is_among(choice, shared)) inert_.insert({a.family(), choice});
    }
  }
}

void Encoder::note_tried(const Configuration& configuration) {
  for (const auto& [option, value, file] : configuration.choices())
    tried_.insert({configuration.family(), {option, value, ""}});
}

// A factor below 1 if the choice, or another value of its option, has been seen to change nothing.
double Encoder::liveliness(Family family, const Choice& choice) const {
  if (inert_.contains({family, choice})) return 0.2;
  const auto next = inert_.lower_bound({family, {choice.option, "", ""}});
  const bool known = next != inert_.end() && next->first == family && next->second.option == choice.option;
  return known && choice.option != "polly" ? 0.5 : 1;
}

Point Encoder::point_of(const Configuration& configuration) {
  const Configuration outline = outline_of(configuration);
  Point point{configuration.family(), configuration.toolchain, rows_of(outline)};
  if (const auto pick = outlines_.find(outline); pick != outlines_.end()) {
    point.expected = point.predicted = pick->second.predicted;
    point.surprises = pick->second.surprises;
  }
  const ToolchainSpace& space = spaces_.at(configuration.toolchain);
  std::map<int, Point::Effect> effects;
  for (const auto& [file, share] : hot_files_) {
    if (!configuration.has_second_compiler(file)) continue;
    // Part of the effect is the compiler's, and part is that of the file's flags.
    const Configuration own = configuration.of_file(file);
    for (const auto& [text, size] :
         {std::pair(own.toolchain, 2 * outline_error), {describe(own), outline_error / 2}}) {
      const int name = number_of(text + "@" + file, names_);
      effects.emplace(name, Point::Effect{name, share * size, false, number_of(compiler_option, groups_)});
    }
  }
  for (const Choice& choice : configuration.with_one_compiler().choices()) {
    const bool removes = choice.value == left_out;
    const Choice usual{choice.option, removes ? configuration.options.at(choice.option) : choice.value, ""};
    const OptionRow* row = space.row(usual);
    if (row == nullptr || (row->use != Use::refinement && choice.file.empty())) continue;
    const auto file = hot_files_.find(choice.file);
    // A value whose prior spread is as large as that of the outline's own value takes its place in the
    // outline.
    const auto stands_for = std::ranges::find(point.outline, row->option, &OptionRow::option);
    if (choice.file.empty() && stands_for != point.outline.end() &&
        row->prior.spread >= (*stands_for)->prior.spread)
      *stands_for = row;
    const double lively = std::min(liveliness(point.family, choice), liveliness(point.family, usual));
    const double amount = (file != hot_files_.end() ? file->second : 1) * lively * (removes ? -1 : 1);
    const bool portable = row->scope >= Scope::link || choice.option.starts_with(user_option);
    const auto add = [&](const std::string& text, double part) {
      const int name = number_of(text, names_);
      effects.try_emplace(name, Point::Effect{name, 0, portable, number_of(row->group, groups_)})
          .first->second.size += part * amount * row->prior.spread;
    };
    add(describe(usual), tried_.contains({point.family, usual}) ? 0.85 : 1.4);
    add("any " + choice.option, 0.5);
    if (!choice.file.empty()) add(describe(choice), 0.5);
    // A variant runs other code, which one compiler or target may vectorise and another not.
    if (row->scope == Scope::variant)
      add(describe(usual) + configuration.toolchain + (configuration.has("target") ? " native" : ""), 0.4);
    const auto learned = refinements_.find({configuration.toolchain, usual});
    point.expected +=
        lively < 1 ? -0.003 : amount * (learned != refinements_.end() ? learned->second : row->prior.mean);
  }
  for (const auto& [name, effect] : effects) point.effects.push_back(effect);
  return point;
}

}  // namespace autobuild
