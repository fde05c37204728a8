#include "measure/verify/masks/mask_learning.hpp"

#include <deque>
#include <numeric>

#include "measure/verify/text/line_pairing.hpp"

namespace autobuild {
namespace {

// A table of timings: neighbouring lines that hold nothing but labels and times. If two of its labels change
// with the clock, the rows are sorted by time, and any row may come in any place.
class TimingTable {
 public:
  void add_row(size_t line, size_t tokens, bool has_moved) {
    rows_.emplace_back(line, tokens);
    moved_ += has_moved ? 1 : 0;
  }

  void end(OutputEvidence& evidence) {
    for (const auto& [line, tokens] : rows_) {
      if (moved_ < 2) break;
      LineMask whole{.tokens = std::vector<uint32_t>(tokens), .reworded = true};
      std::iota(whole.tokens.begin(), whole.tokens.end(), 0);
      evidence.zeros.emplace_back(line, whole);
    }
    rows_.clear();
    moved_ = 0;
  }

 private:
  std::vector<std::pair<size_t, size_t>> rows_;
  int moved_ = 0;
};

bool is_unchanged(const LineVersions& line) {
  return line.fast == line.expected && line.control == line.expected &&
         line.slow.value_or(line.fast) == line.expected && line.mirror.value_or(line.fast) == line.expected;
}

// Learns what progress reports must say. The fast run reports nearly every step. Where a plain run reported
// the same step, the figures in which the two differ are timings. The other figures, in every report of that
// shape, are results.
void learn_reports(const OutputVersions& output, const std::vector<Pattern>& ignore,
                   OutputEvidence& evidence) {
  constexpr size_t most_reports = 100000;
  Masks shapes;
  for (const std::string& line : evidence.extra_lines) shapes.allow_extra(line);
  std::map<std::string, std::string> reports;  // empty where a key is not unique
  for (LineReader fast(output.fast, ignore); fast.next() && reports.size() < most_reports;) {
    if (!shapes.allows_extra(fast.line())) continue;
    const auto [entry, is_new] = reports.emplace(report_key(fast.line()), fast.line());
    if (!is_new) entry->second.clear();
  }
  std::map<std::string, std::set<uint32_t>> timings;  // by shape
  for (LineReader plain(output.expected, ignore); plain.next();) {
    const auto report =
        shapes.allows_extra(plain.line()) ? reports.find(report_key(plain.line())) : reports.end();
    if (report == reports.end() || report->second.empty()) continue;
    const Tokens own = tokens_of(plain.line());
    const std::vector<Counterpart> other = counterparts_of(own, report->second);
    std::set<uint32_t>& positions = timings[parse_line(plain.line()).shape];
    for (uint32_t at = 0; at < own.size(); ++at) {
      // A time that is zero so early in the run need not stay so.
      if (own[at].text != other[at].text || (own[at].is_number() && own[at].figure->value == 0))
        positions.insert(at);
    }
  }
  for (const auto& [key, line] : reports) {
    const auto positions = line.empty() ? timings.end() : timings.find(parse_line(line).shape);
    if (positions != timings.end())
      evidence.reports.push_back({line, {.tokens = {positions->second.begin(), positions->second.end()}}});
  }
}

}  // namespace

OutputEvidence weigh_output(const OutputVersions& output, const Processes& processes,
                            const std::vector<Pattern>& ignore) {
  PairedReader fast(output.expected, output.fast, ignore);
  PairedReader control(output.expected, output.control, ignore);
  PairedReader slow(output.expected, output.slow.value_or(output.expected), ignore);
  PairedReader mirror(output.expected, output.mirror.value_or(output.expected), ignore);
  std::deque<PairedReader> repeats;
  for (const fs::path& repeat : output.repeats) repeats.emplace_back(output.expected, repeat, ignore);

  const long surplus = std::min(fast.surplus(), control.surplus());
  OutputEvidence evidence{.shows_time_limit = surplus < 0};
  if (surplus > 0 && slow.surplus() <= 0) evidence.extra_lines = fast.extra_lines();
  TimingTable table;
  LineReader expected(output.expected, ignore);
  for (size_t index = 0; expected.next(); ++index) {
    LineVersions line{.expected = expected.line()};
    for (PairedReader& repeat : repeats) {
      if (repeat.next()) line.repeats.emplace_back(repeat.line());
    }
    const bool in_slow = slow.next();
    const bool in_fast = fast.next();
    const bool in_both = control.next() && in_fast;
    if (!in_slow && surplus >= 0) {
      evidence.masks.push_back({index, {.optional = true}});
      evidence.extra_lines.push_back(expected.line());
    }
    if (output.slow) line.slow = slow.line();
    if (output.mirror && mirror.next()) line.mirror = mirror.line();
    line.fast = fast.line();
    line.control = control.line();
    const LineEvidence found =
        in_slow && in_both && !is_unchanged(line) ? weigh_evidence(line, processes) : LineEvidence();
    if (!found.mask.tokens.empty()) evidence.masks.emplace_back(index, found.mask);
    if (!found.zeros.tokens.empty()) evidence.zeros.emplace_back(index, found.zeros);
    evidence.shows_time_limit = evidence.shows_time_limit || found.shows_time_limit;
    evidence.shows_randomness = evidence.shows_randomness || found.shows_randomness;
    found.holds_only_timings
        ? table.add_row(index, tokens_of(line.expected).size(), found.label_follows_clock)
        : table.end(evidence);
  }
  table.end(evidence);
  if (!evidence.extra_lines.empty()) learn_reports(output, ignore, evidence);
  return evidence;
}

LineMask metric_mask(std::string_view line, const Pattern& metric) {
  const std::optional<std::string_view> figure = metric.place_of_first_group(trim(line));
  return figure ? mask_over(line, {*figure}) : LineMask();
}

}  // namespace autobuild
