#include "measure/verify/masks/evidence.hpp"

#include <cmath>

#include "measure/verify/masks/dates.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

enum class Cause { none, surroundings, field_of_date, clock, clock_if_unlimited, time_limit, chance };

// One token, as each run printed it.
struct TokenVersions {
  std::vector<Token> plain;  // the expected one first
  std::optional<Counterpart> slow;
  Counterpart fast;
  Counterpart control;
  bool is_percentage = false;
  bool is_upper_bound = false;  // as in "< 1 sec"
  std::optional<Counterpart> mirror;
};

bool are_comparable(const Token& a, const Token& b) {
  return a.is_number() && b.is_number() && a.figure->unit == b.figure->unit;
}

double gap_between(const Token& a, const Token& b) { return std::abs(a.figure->value - b.figure->value); }

// Whether two tokens differ by more than their last digits, which is all that summing in another order
// changes.
bool really_differ(const Token& a, const Token& b) {
  if (!are_comparable(a, b)) return a.text != b.text;
  return gap_between(a, b) > 1e-3 * std::max(std::abs(a.figure->value), std::abs(b.figure->value));
}

bool differs_from_plain(const Token& token, const TokenVersions& versions) {
  return std::ranges::any_of(versions.plain, [&](const Token& plain) { return really_differ(token, plain); });
}

bool is_zero(const Token& token) {
  return token.is_number() ? token.figure->value == 0
                           : token.figure && token.text.find_first_not_of("0:.ms") == std::string_view::npos;
}

// Returns 1 if the token exceeds its value in every plain run by this factor, -1 if it is below all of them
// by this factor, and 0 otherwise.
int side_of(const Token& token, const TokenVersions& versions, double factor) {
  const auto all = [&](const auto& holds) {
    return std::ranges::all_of(versions.plain, [&](const Token& plain) {
      return are_comparable(token, plain) &&
             holds(std::abs(token.figure->value), std::abs(plain.figure->value));
    });
  };
  if (all([&](double own, double plain) { return own > factor * plain; })) return 1;
  return all([&](double own, double plain) { return factor * own < plain; }) ? -1 : 0;
}

// Whether the two are the experiments' dates, hosts or process numbers, in some spelling.
bool show_surroundings(const Token& fast, const Token& control, const Processes& processes) {
  if (show_dates(fast, control)) return true;
  if (contains(fast.text, experiment_hosts[0]) && contains(control.text, experiment_hosts[1])) return true;
  const auto names_process = [](std::string_view text, const std::set<std::string>& known) {
    static const Pattern digits(R"(^\D*(\d+)\.?\D*$)");
    return known.contains(digits.first_group(text).value_or(""));
  };
  return names_process(fast.text, processes[0]) && names_process(control.text, processes[1]);
}

// Whether the control gave the same value as the fast experiment. Threads read the clocks in any order, so
// their times agree only roughly. A rough agreement counts only if both values are far from those of the
// plain runs.
bool is_repeatable(const TokenVersions& versions) {
  const auto& [plain, slow, fast, control, is_percentage, is_upper_bound, mirror] = versions;
  if (fast.text == control.text) return true;
  if (show_duration(slow ? *slow : plain.front(), fast, control)) return true;
  // A value that depends on the date is the same in the slow and the fast experiment.
  if (!are_comparable(fast, control) || (slow && slow->text == fast.text)) return false;
  const int side = side_of(fast, versions, 2);
  if (side == 0 || side != side_of(control, versions, 2)) return false;
  if (gap_between(fast, control) <= 0.05 * gap_between(fast, plain.front()) &&
      std::ranges::all_of(plain, [&](const Token& each) {
        return 3 * gap_between(each, plain.front()) < gap_between(fast, plain.front());
      }))
    return true;
  return slow && side_of(fast, versions, 3) == side &&
         (!slow->is_number() || side_of(*slow, versions, 3) == -side);
}

Cause cause_of(const TokenVersions& versions, const Processes& processes) {
  const auto& [plain, slow, fast, control, is_percentage, is_upper_bound, mirror] = versions;
  if (fast.text != control.text && show_surroundings(fast, control, processes)) return Cause::surroundings;
  if (!is_repeatable(versions))
    return show_field_of_date(fast, control) ? Cause::field_of_date : Cause::chance;
  const bool fast_differs = differs_from_plain(fast, versions);
  const bool slow_differs =
      slow ? differs_from_plain(*slow, versions)
           : differs_from_plain(plain.front(), versions) || side_of(fast, versions, 3) != 0;
  if (slow_differs) {
    // A percentage of the time can be the same under both clocks. A small integer that is the same under both
    // may just be random.
    const bool is_count = fast.is_number() && !contains(fast.text, ".") && !is_percentage && !is_zero(fast);
    return slow && slow->text == fast.text && is_count ? Cause::chance : Cause::clock;
  }
  if (!fast_differs) return Cause::none;
  return is_zero(plain.front()) || is_upper_bound ? Cause::clock_if_unlimited : Cause::time_limit;
}

// Whether the two say which rank took the least or the most time. Ranks may be counted from 1.
bool name_ranks(const Token& slow, const Token& mirror) {
  static const Pattern rank(R"(^\D*0*([012])\D*$)");
  const auto one = rank.first_group(slow.text);
  const auto other = rank.first_group(mirror.text);
  return one && other && std::abs(one->front() - other->front()) == 1;
}

// A rank or a word that differs between the slow experiment and its mirror was chosen by comparing times.
std::optional<Cause> cause_in_mirror(const TokenVersions& versions) {
  if (!versions.slow || !versions.mirror || versions.slow->text == versions.mirror->text) return std::nullopt;
  if (name_ranks(*versions.slow, *versions.mirror)) return Cause::clock;
  if (versions.plain.front().is_word() && versions.fast.text == versions.control.text)
    return Cause::clock_if_unlimited;
  return std::nullopt;
}

std::vector<TokenVersions> versions_of(const Tokens& tokens, const LineVersions& line) {
  std::vector<TokenVersions> all;
  const std::vector<Counterpart> fast = counterparts_of(tokens, line.fast);
  const std::vector<Counterpart> control = counterparts_of(tokens, line.control);
  const std::vector<Counterpart> slow = counterparts_of(tokens, line.slow.value_or(line.expected));
  for (size_t at = 0; at < tokens.size(); ++at) {
    const bool follows_bound = at > 0 && all.back().is_upper_bound && fast[at].reworded;
    all.push_back({.plain = {tokens[at]},
                   .slow = line.slow ? std::optional(slow[at]) : std::nullopt,
                   .fast = fast[at],
                   .control = control[at],
                   .is_percentage = at + 1 < tokens.size() && tokens[at + 1].text == "%",
                   .is_upper_bound = tokens[at].text == "<" || follows_bound});
  }
  if (line.mirror) {
    for (size_t at = 0; const Counterpart& token : counterparts_of(tokens, *line.mirror))
      all[at++].mirror = token;
  }
  for (const std::string_view repeat : line.repeats) {
    for (size_t at = 0; const Counterpart& token : counterparts_of(tokens, repeat))
      all[at++].plain.push_back(token);
  }
  return all;
}

}  // namespace

LineEvidence weigh_evidence(const LineVersions& line, const Processes& processes) {
  const Tokens tokens = tokens_of(line.expected);
  const std::vector<TokenVersions> versions = versions_of(tokens, line);
  std::vector<Cause> causes;
  causes.reserve(versions.size());
  for (const TokenVersions& each : versions)
    causes.push_back(cause_in_mirror(each).value_or(cause_of(each, processes)));
  const bool holds_date =
      is_among(Cause::surroundings, causes) || std::ranges::count(causes, Cause::field_of_date) >= 3;
  if (!holds_date) std::ranges::replace(causes, Cause::field_of_date, Cause::chance);

  LineEvidence evidence{.shows_time_limit = is_among(Cause::time_limit, causes),
                        .shows_randomness = is_among(Cause::chance, causes),
                        .holds_only_timings = std::ranges::any_of(tokens, &Token::is_number)};
  for (uint32_t at = 0; at < tokens.size(); ++at) {
    const Cause cause = causes[at];
    const bool is_timing = cause == Cause::clock || cause == Cause::clock_if_unlimited;
    if (tokens[at].figure && !is_timing) evidence.holds_only_timings = false;
    if (tokens[at].is_word() && cause == Cause::clock) evidence.label_follows_clock = true;
    if (!is_timing && cause != Cause::surroundings && cause != Cause::field_of_date) continue;
    LineMask& mask = cause == Cause::clock_if_unlimited ? evidence.zeros : evidence.mask;
    mask.tokens.push_back(at);
    mask.reworded = mask.reworded || versions[at].fast.reworded ||
                    (versions[at].slow && versions[at].slow->reworded) ||
                    (versions[at].mirror && versions[at].mirror->reworded) ||
                    contains(versions[at].fast.text, experiment_hosts[0]);
  }
  return evidence;
}

}  // namespace autobuild
