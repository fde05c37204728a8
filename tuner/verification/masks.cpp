#include "tuner/verification/masks.hpp"

#include <cmath>
#include <utility>

#include "tuner/verification/fast_clock.hpp"

namespace autobuild {
namespace {

constexpr size_t most_masks = 10000;

bool is_simulated(const Figure& figure) {
  static const Pattern words("(?i)simul|physical|model|virtual");
  return words.found_in(figure.before);
}

bool is_labelled_as_timing(const Figure& figure) {
  static const Pattern label(
      R"((?i)time($|[^s]|s[^t]|stamp)|timing|elapsed|wall|clock|duration|latency|throughput|bandwidth|overhead|flops|flop/|)"
      R"(speed-?up|per[ _]sec|/s(ec)?\b|(^|[^a-z])(cpu|took|secs?|seconds|msec|ms|fom|cycles|ticks|pid|date)($|[^a-z]))");
  static const Pattern unit(
      R"((?i)^\s*[(\[]?(\S*/s(ec)?\b|\S*flop|[km]ips\b|fps\b|(\w+ )?per sec|(clock |cpu )?(cycles|ticks)\b|(s|ms|sec)[)\]]))");
  return !is_simulated(figure) &&
         (!figure.unit.empty() || label.found_in(figure.before) || unit.found_in(figure.after));
}

bool has_no_label(const Figure& figure) {
  return std::ranges::none_of(figure.before, [](unsigned char c) { return std::isalpha(c) != 0; });
}

// More than the last digits, which is all that the order of a parallel sum changes.
bool really_differs(const Figure& a, const Figure& b) {
  if (a.is_date || b.is_date || a.unit != b.unit) return a.text != b.text || a.unit != b.unit;
  return std::abs(a.value - b.value) > 1e-5 * std::max(std::abs(a.value), std::abs(b.value));
}

bool follows_the_clock(const Figure& plain, const Figure& fast) {
  if (plain.value <= 0 || fast.value <= 0) return false;
  return std::abs(std::abs(std::log(fast.value / plain.value)) - std::log(clock_speed)) < std::log(3.0);
}

// A share of the time, or the day and the year of a date, beside a figure that is masked.
bool belongs_to_neighbour(const Figure& figure, bool beside_date) {
  const bool whole = !contains(figure.text, ".");
  if (beside_date)
    return whole && (figure.value <= 31 || std::abs(figure.value - 2050) < 80) &&
           trim(figure.before).size() <= 5;
  return has_no_label(figure) &&
         (trim(figure.after).starts_with('%') || (!whole && figure.value > 0 && figure.value < 100));
}

}  // namespace

void Masks::add(std::string_view line, const ParsedLine& parsed, size_t position) {
  if (by_shape_.size() >= most_masks || line.size() > 4096) return;
  Mask& mask = by_shape_[parsed.shape];
  if (mask.line.empty()) mask.line = line;
  mask.positions.insert(position);
}

void Masks::add_row(std::string_view line) {
  const ParsedLine parsed = parse_line(line);
  for (size_t position = 0; position < parsed.figures.size(); ++position) add(line, parsed, position);
}

// A row whose two or more columns are all masked starts a table. A row that lines up with it is masked if it
// changes, or if it is all zeros and another masked row follows.
void Masks::learn(std::string_view line, std::string_view other, bool other_has_fast_clock) {
  if (line == other && table_.empty()) return;
  const ParsedLine plain = parse_line(line);
  std::vector<size_t> columns;
  columns.reserve(plain.figures.size());
  for (const Figure& figure : plain.figures)
    columns.push_back(figure.text.data() + figure.text.size() - line.data());
  if (columns != table_) {
    table_.clear();
    empty_rows_.clear();
  }
  if (line != other && !table_.empty()) add_row(line);
  if (line != other) learn_figures(line, plain, other, other_has_fast_clock);
  if (columns.size() >= 2 && of(plain).size() == columns.size()) {
    table_ = columns;
    for (const std::string& row : std::exchange(empty_rows_, {})) add_row(row);
  } else if (!table_.empty() && empty_rows_.size() < 100 &&
             std::ranges::count(plain.figures, 0.0, &Figure::value) == std::ssize(columns)) {
    empty_rows_.emplace_back(line);
  }
}

void Masks::learn_figures(std::string_view line, const ParsedLine& plain, std::string_view other,
                          bool other_has_fast_clock) {
  const ParsedLine changed = parse_line(other);
  if (plain.shape != changed.shape || plain.figures.size() != changed.figures.size()) {
    static const Pattern host(R"((?i)^(.*\bhost(?:name)?\b\W*)[\w.-]+\W*$)");
    if (const auto prefix = host.first_group(line); prefix && other.starts_with(*prefix))
      host_prefixes_.insert(*prefix);
    // A long time may be spelled another way, or overflow its Fortran format.
    if (other_has_fast_clock) learn_from_wording(line);
    return;
  }
  bool date = false;
  std::vector<size_t> undecided;
  for (size_t position = 0; position < plain.figures.size(); ++position) {
    const Figure& figure = plain.figures[position];
    if (!really_differs(figure, changed.figures[position])) continue;
    date = date || figure.is_date;
    const bool clock = other_has_fast_clock && follows_the_clock(figure, changed.figures[position]);
    if (clock || figure.is_date || is_labelled_as_timing(figure)) {
      add(line, plain, position);
    } else {
      undecided.push_back(position);
    }
  }
  if (of(plain).empty()) return;
  for (const size_t position : undecided) {
    if (belongs_to_neighbour(plain.figures[position], date)) add(line, plain, position);
  }
}

void Masks::learn_from_wording(std::string_view line) {
  static const Pattern certain(R"((?i)elapsed|wall.?(clock|time)|(cpu|run|execution).?time|\btook\b)");
  if (!certain.found_in(line)) return;
  const ParsedLine parsed = parse_line(line);
  for (size_t position = 0; position < parsed.figures.size(); ++position) {
    const Figure& figure = parsed.figures[position];
    if (certain.found_in(figure.before) && !is_simulated(figure)) add(line, parsed, position);
  }
}

void Masks::learn_metric(std::string_view line, const Pattern& metric) {
  const std::optional<std::string> text = metric.first_group(trim(line));
  if (!text) return;
  const ParsedLine parsed = parse_line(line);
  for (size_t position = 0; position < parsed.figures.size(); ++position) {
    if (parsed.figures[position].value == std::strtod(text->c_str(), nullptr)) add(line, parsed, position);
  }
}

const std::set<size_t>& Masks::of(const ParsedLine& line) const {
  static const std::set<size_t> none;
  const auto mask = by_shape_.find(line.shape);
  return mask != by_shape_.end() ? mask->second.positions : none;
}

bool Masks::names_host(std::string_view line) const {
  return std::ranges::any_of(host_prefixes_,
                             [&](const std::string& prefix) { return line.starts_with(prefix); });
}

Words Masks::examples() const {
  Words examples;
  for (const auto& [shape, mask] : by_shape_) {
    const ParsedLine parsed = parse_line(mask.line);
    std::string text = mask.line;
    for (auto position = mask.positions.rbegin(); position != mask.positions.rend(); ++position) {
      if (*position >= parsed.figures.size()) continue;
      const std::string_view figure = parsed.figures[*position].text;
      text.replace(figure.data() - mask.line.data(), figure.size(), "[" + std::string(figure) + "]");
    }
    examples.push_back(printable(join(split(text)), 100));
  }
  for (const std::string& prefix : host_prefixes_) examples.push_back(printable(prefix) + "[host]");
  if (hides_progress_) examples.emplace_back("[progress lines that the next one overwrites]");
  return examples;
}

}  // namespace autobuild
