#include "measure/verify/comparison.hpp"

#include <fmt/core.h>

#include <cmath>

#include "measure/verify/text/line_reader.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

// An integer that a double cannot hold is a checksum or a count, so no tolerance applies to it.
bool is_long_integer(const Figure& figure) {
  return figure.text.size() > 15 && figure.text.find_first_not_of("+-0123456789") == std::string_view::npos;
}

// As tolerance_needed, for two figures.
double needed_by(const Figure& x, const Figure& y, const Tolerance& tolerance) {
  if (x.text == y.text && x.unit == y.unit) return 0;
  const double gap = std::abs(x.value - y.value);
  if (x.is_date || y.is_date || x.unit != y.unit || is_long_integer(x) || !std::isfinite(gap))
    return HUGE_VAL;
  const double size = std::max(std::abs(x.value), std::abs(y.value));
  if (tolerance.any() && (gap <= tolerance.absolute || gap <= tolerance.relative * size)) return 0;
  return std::max(gap / std::max(size, 1.0), 1e-16);
}

double needed_by(const Token& x, const Token& y, const Tolerance& tolerance) {
  return x.figure && y.figure ? needed_by(*x.figure, *y.figure, tolerance) : x.text == y.text ? 0 : HUGE_VAL;
}

// Whether `actual` has all the unmasked tokens in order, with anything in place of the masked ones.
bool matches_with_gaps(const Tokens& expected, const Tokens& actual, const Tolerance& tolerance,
                       const LineMask& mask) {
  std::vector<bool> ends(actual.size() + 1);  // where the expected tokens so far can end
  ends[0] = true;
  for (size_t at = 0; at < expected.size(); ++at) {
    if (mask.covers(at)) {
      std::fill(std::find(ends.begin(), ends.end(), true), ends.end(), true);
      continue;
    }
    for (size_t end = actual.size(); end > 0; --end)
      ends[end] = ends[end - 1] && needed_by(expected[at], actual[end - 1], tolerance) == 0;
    ends[0] = false;
  }
  return ends.back();
}

double needed_under_mask(const std::string& expected, const std::string& actual, const Tolerance& tolerance,
                         const LineMask& mask) {
  const Tokens a = tokens_of(expected);
  const Tokens b = tokens_of(actual);
  // In lines of the same shape the figures are compared by position, so that no result can be mistaken for
  // its neighbour.
  const bool in_place = !mask.reworded || parse_line(expected).shape == parse_line(actual).shape;
  if (!in_place) return matches_with_gaps(a, b, tolerance, mask) ? 0 : HUGE_VAL;
  if (a.size() != b.size()) return HUGE_VAL;
  double needed = 0;
  for (size_t at = 0; at < a.size(); ++at) {
    if (!mask.covers(at)) needed = std::max(needed, needed_by(a[at], b[at], tolerance));
  }
  return needed;
}

// The part of a line around `at`, quoted.
std::string excerpt(const std::string& line, size_t at) {
  const size_t start = at > 60 ? at - 40 : 0;
  return fmt::format("\"{}{}\"", start > 0 ? "..." : "",
                     printable(trim(std::string_view(line).substr(start)), 90));
}

// The expected lines that must come, each with its mask.
class RequiredLines {
 public:
  RequiredLines(const fs::path& file, const VerifySettings& settings, const Masks& masks)
      : reader_(file, settings.ignore), masks_(masks) {}

  bool next() {
    while (reader_.next()) {
      mask_ = masks_.of(index_++);
      if (mask_ == nullptr || !mask_->optional) return true;
    }
    return false;
  }
  const LineReader& reader() const { return reader_; }
  const LineMask* mask() const { return mask_; }

 private:
  LineReader reader_;
  const Masks& masks_;
  size_t index_ = 0;
  const LineMask* mask_ = nullptr;
};

}  // namespace

double tolerance_needed(const std::string& expected, const std::string& actual, const Tolerance& tolerance,
                        const LineMask* mask) {
  if (expected == actual) return 0;
  if (expected.empty() || actual.empty()) return HUGE_VAL;
  if (mask != nullptr) return needed_under_mask(expected, actual, tolerance, *mask);
  const ParsedLine a = parse_line(expected);
  const ParsedLine b = parse_line(actual);
  if (a.shape != b.shape || a.figures.size() != b.figures.size()) return HUGE_VAL;
  double needed = 0;
  for (size_t at = 0; at < a.figures.size(); ++at)
    needed = std::max(needed, needed_by(a.figures[at], b.figures[at], tolerance));
  const bool spacing_may_differ = !a.figures.empty() && tolerance.any();
  return needed > 0 || spacing_may_differ ? needed : HUGE_VAL;
}

std::string describe_lines(size_t number, const std::string& expected, const std::string& actual) {
  if (actual.empty()) return fmt::format("ends before line {}, {}", number, excerpt(expected, 0));
  if (expected.empty()) return fmt::format("has an extra line {}, {}", number, excerpt(actual, 0));
  const size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  return fmt::format("line {}: expected {}, got {}", number, excerpt(expected, at), excerpt(actual, at));
}

std::optional<Difference> compare_files(const fs::path& expected, const fs::path& actual,
                                        const VerifySettings& settings, const Masks& masks, bool only_start) {
  if (is_binary(expected)) {
    if (Hasher().add_file(expected).digest() == Hasher().add_file(actual).digest()) return std::nullopt;
    return Difference{"differs (binary data)", std::nullopt};
  }
  RequiredLines required(expected, settings, masks);
  const LineReader& a = required.reader();
  LineReader b(actual, settings.ignore);
  std::optional<Difference> difference;
  for (int differing = 0; differing < 100000;) {
    const bool more = required.next();
    if (!b.next() && !more) break;
    double needed = tolerance_needed(a.line(), b.line(), settings.tolerance, required.mask());
    const size_t number = b.line().empty() ? a.number() : b.number();
    std::string passed;  // the last line that was taken for a progress report
    while (needed > 0 && !b.line().empty() && masks.allows_extra(b.line())) {
      const auto* report = masks.report_like(b.line());
      if (report != nullptr &&
          tolerance_needed(report->first, b.line(), settings.tolerance, &report->second) > 0)
        return Difference{describe_lines(b.number(), report->first, b.line()), std::nullopt};
      passed = b.line();
      b.next();
      needed = tolerance_needed(a.line(), b.line(), settings.tolerance, required.mask());
    }
    if (only_start && b.line().empty()) break;
    if (needed == 0) continue;
    const bool blames_passed = !passed.empty() && masks.allows_extra(a.line());
    if (!difference) {
      difference = {describe_lines(number, a.line(), blames_passed ? passed : b.line()), 0.0};
      if (required.mask() != nullptr)
        difference->where += "; masked: " + show_mask(a.line(), *required.mask());
    }
    if (std::isinf(needed)) return Difference{difference->where, std::nullopt};
    difference->tolerance_needed = std::max(*difference->tolerance_needed, needed);
    ++differing;
  }
  return difference;
}

bool holds_results(const fs::path& file, const VerifySettings& settings, const Masks& masks) {
  if (is_binary(file)) return true;
  for (RequiredLines lines(file, settings, masks); lines.next();) {
    const Tokens tokens = tokens_of(lines.reader().line());
    for (size_t at = 0; at < tokens.size(); ++at) {
      // A faster build may print no progress report at all. If the reports hold the results, a closing word
      // alone would then verify nothing.
      const bool counts = tokens[at].figure || (lines.mask() == nullptr && !masks.reports_hold_results());
      if (counts && (lines.mask() == nullptr || !lines.mask()->covers(at))) return true;
    }
  }
  return false;
}

double round_tolerance(double needed) { return std::pow(10, std::ceil(std::log10(needed * 10))); }

}  // namespace autobuild
