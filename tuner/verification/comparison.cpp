#include "tuner/verification/comparison.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/hash.hpp"
#include "tuner/verification/line_reader.hpp"

namespace autobuild {
namespace {

// A double cannot hold it, so it is a checksum or a count, and no tolerance applies.
bool is_long_integer(const Figure& figure) {
  return figure.text.size() > 15 && figure.text.find_first_not_of("+-0123456789") == std::string_view::npos;
}

// 0 if the lines agree. Else the tolerance that they need, which is infinite if none would do.
double disagreement(const std::string& expected, const std::string& actual, const Tolerance& tolerance,
                    const Masks& masks) {
  if (expected == actual || (masks.names_host(expected) && masks.names_host(actual))) return 0;
  const ParsedLine a = parse_line(expected);
  const ParsedLine b = parse_line(actual);
  if (a.shape != b.shape || a.figures.size() != b.figures.size()) return HUGE_VAL;
  const std::set<size_t>& masked = masks.of(a);
  double needed = 0;
  for (size_t position = 0; position < a.figures.size(); ++position) {
    const Figure& x = a.figures[position];
    const Figure& y = b.figures[position];
    if (masked.contains(position) || (x.text == y.text && x.unit == y.unit)) continue;
    const double gap = std::abs(x.value - y.value);
    if (x.is_date || y.is_date || x.unit != y.unit || is_long_integer(x) || !std::isfinite(gap))
      return HUGE_VAL;
    const double size = std::max(std::abs(x.value), std::abs(y.value));
    if (tolerance.any() && (gap <= tolerance.absolute || gap <= tolerance.relative * size)) continue;
    needed = std::max({needed, gap / std::max(size, 1.0), 1e-16});
  }
  const bool spacing_may_differ = !a.figures.empty() && (tolerance.any() || !masked.empty());
  return needed > 0 || spacing_may_differ ? needed : HUGE_VAL;
}

// The part of a line around `at`, quoted.
std::string excerpt(const std::string& line, size_t at) {
  const size_t start = at > 60 ? at - 40 : 0;
  return fmt::format("\"{}{}\"", start > 0 ? "..." : "",
                     printable(trim(std::string_view(line).substr(start)), 90));
}

std::string describe(const LineReader& expected, const LineReader& actual) {
  const std::string& a = expected.line();
  const std::string& b = actual.line();
  if (b.empty()) return fmt::format("ends before line {}, {}", expected.number(), excerpt(a, 0));
  if (a.empty()) return fmt::format("has an extra line {}, {}", actual.number(), excerpt(b, 0));
  const size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  return fmt::format("line {}: expected {}, got {}", actual.number(), excerpt(a, at), excerpt(b, at));
}

}  // namespace

std::optional<Difference> compare_files(const fs::path& expected, const fs::path& actual,
                                        const VerifySettings& settings, const Masks& masks) {
  if (is_binary(expected)) {
    if (Hasher().add_file(expected).digest() == Hasher().add_file(actual).digest()) return std::nullopt;
    return Difference{"differs (binary data)", std::nullopt};
  }
  LineReader a(expected, settings.ignore, masks.hides_progress());
  LineReader b(actual, settings.ignore, masks.hides_progress());
  std::optional<Difference> difference;
  for (int differing = 0; differing < 100000;) {
    const bool more = a.next();
    if (!b.next() && !more) break;
    const double needed = a.line().empty() || b.line().empty()
                              ? HUGE_VAL
                              : disagreement(a.line(), b.line(), settings.tolerance, masks);
    if (needed == 0) continue;
    if (!difference) difference = {describe(a, b), 0.0, a.line()};
    if (std::isinf(needed)) return Difference{difference->where, std::nullopt, difference->line};
    difference->tolerance_needed = std::max(*difference->tolerance_needed, needed);
    ++differing;
  }
  return difference;
}

bool learn_masks(const fs::path& first, const fs::path& other, bool other_has_fast_clock,
                 const VerifySettings& settings, Masks& masks) {
  if (is_binary(first)) return true;
  if (!masks.hides_progress() && hash_of_progress(first) != hash_of_progress(other)) masks.hide_progress();
  Masks learned = masks;
  LineReader a(first, settings.ignore, masks.hides_progress());
  LineReader b(other, settings.ignore, masks.hides_progress());
  for (bool more = true; more;) {
    more = a.next();
    if (more != b.next()) return false;
    learned.learn(a.line(), b.line(), other_has_fast_clock);
  }
  masks = std::move(learned);
  return true;
}

bool holds_results(const fs::path& file, const VerifySettings& settings, const Masks& masks) {
  if (is_binary(file)) return true;
  for (LineReader reader(file, settings.ignore, masks.hides_progress()); reader.next();) {
    if (trim(reader.line()).empty() || masks.names_host(reader.line())) continue;
    const ParsedLine line = parse_line(reader.line());
    const size_t masked = masks.of(line).size();
    if (masked == 0 || masked < line.figures.size()) return true;
  }
  return false;
}

}  // namespace autobuild
