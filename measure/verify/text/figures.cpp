#include "measure/verify/text/figures.hpp"

#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr std::string_view time_units =
    "s sec secs second seconds ms msec milliseconds us usec µs μs microseconds ns nanoseconds min minutes";
constexpr std::string_view calendar_names =
    "Mon Tue Wed Thu Fri Sat Sun Monday Tuesday Wednesday Thursday Friday Saturday Sunday Jan Feb Mar Apr "
    "May Jun "
    "Jul Aug Sep Oct Nov Dec January February March April June July August September October November "
    "December AM PM";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) {
  return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0;
}

class Scanner {
 public:
  explicit Scanner(std::string_view line) : line_(line) {}

  ParsedLine scan() {
    for (size_t at = 0; at < line_.size();) {
      if (const size_t end = figure_at(at); end > at) {
        at = end;
      } else if (in_word(at)) {
        const size_t start = at;
        while (in_word(at)) ++at;
        const bool capital = std::isupper(static_cast<unsigned char>(line_[start])) != 0;
        if (capital && matches_any(between(start, at), calendar_names))
          add({.text = between(start, at), .is_date = true}, start, at);
      } else {
        ++at;
      }
    }
    result_.shape += trim(gap_until(line_.size()));
    return std::move(result_);
  }

 private:
  char get(size_t at) const { return at < line_.size() ? line_[at] : '\0'; }
  bool in_word(size_t at) const { return is_digit(get(at)) || is_letter(get(at)); }
  std::string_view between(size_t from, size_t to) const { return line_.substr(from, to - from); }

  size_t skip(size_t at, bool (*kind)(char)) const {
    while (kind(get(at))) ++at;
    return at;
  }

  // The end of the field of a date that follows the separator at `at`, or `at` if none does. Fortran pads a
  // single digit with a space. A number with a longer fraction than milliseconds is no such field.
  size_t field_end(size_t at) const {
    if (is_digit(get(at + 1))) return skip(at + 1, is_digit);
    const bool is_padded = contains(":/-", line_.substr(std::min(at, line_.size()), 1)) &&
                           get(at + 1) == ' ' && skip(at + 2, is_digit) == at + 3 &&
                           (get(at + 3) != '.' || skip(at + 4, is_digit) <= at + 7);
    return is_padded ? at + 3 : at;
  }

  // Finds the end of a date or time such as "12:30:05.2", "8: 5: 3", "2026-01-31T12:30:05Z", "31/01/26" or a
  // shell's "0m1.25s".
  size_t date_end(size_t start) const {
    size_t at = skip(start, is_digit);
    const char separator = get(at);
    const size_t second = field_end(at);
    if (at == start || at - start > 4 || second == at || second - at > 3) return start;
    const bool minutes = separator == 'm' && get(second) == '.';
    if (!minutes &&
        !(contains(":/-", {&separator, 1}) && get(second) == separator && field_end(second) > second))
      return start;
    // After the third field, a space begins something else.
    if (!minutes) at = field_end(second);
    while (contains(":/-+.Tm", line_.substr(at, 1)) && is_digit(get(at + 1))) at = skip(at + 1, is_digit);
    return get(at) == 'Z' || get(at) == 's' ? at + 1 : at;
  }

  size_t number_end(size_t start) const {
    const bool sign = (get(start) == '-' || get(start) == '+') && (start == 0 || !is_digit(get(start - 1)));
    size_t at = start + (sign ? 1 : 0);
    if (!is_digit(get(at)) && !(get(at) == '.' && is_digit(get(at + 1)))) return start;
    at = skip(at, is_digit);
    if (get(at) == '.') at = skip(at + 1, is_digit);
    if (contains("eEdD", line_.substr(at, 1)) && at < line_.size()) {
      const size_t digits = at + (get(at + 1) == '-' || get(at + 1) == '+' ? 2 : 1);
      if (is_digit(get(digits)) && skip(digits, is_digit) - digits <= 3) at = skip(digits, is_digit);
    }
    // Letters may follow a number as its unit ("12ms", "3GB"). If they look like more of a hash, this is no
    // number.
    const std::string_view letters = between(at, skip(at, is_letter));
    const bool hash = is_digit(get(at + letters.size())) ||
                      letters.find_first_not_of("abcdefABCDEF") == std::string_view::npos;
    return !letters.empty() && (hash || (letters.size() > 1 && letters[0] == 'x')) ? start : at;
  }

  size_t figure_at(size_t start) {
    if (const size_t end = date_end(start); end > start)
      return add({.text = between(start, end), .is_date = true}, start, end);
    size_t end = number_end(start);
    if (end == start) return start;
    Figure figure{.text = between(start, end)};
    std::string spelled(figure.text);
    std::ranges::replace_if(spelled, [](char c) { return c == 'd' || c == 'D'; }, 'e');  // Fortran's exponent
    figure.value = std::strtod(spelled.c_str(), nullptr);
    const size_t unit = get(end) == ' ' ? end + 1 : end;
    const size_t unit_end = skip(unit, is_letter);
    if (unit_end > unit && matches_any(between(unit, unit_end), time_units)) {
      figure.unit = between(unit, unit_end);
      end = unit_end;
    }
    return add(figure, start, end);
  }

  std::string_view gap_until(size_t start) {
    const std::string_view gap = between(done_, start);
    if (!result_.figures.empty()) result_.figures.back().after = gap;
    return gap;
  }

  // The space around a figure is no part of the shape: columns shift when a number's width changes.
  size_t add(Figure figure, size_t start, size_t end) {
    figure.before = gap_until(start);
    result_.shape += trim(figure.before);
    result_.shape += '\0';
    result_.figures.push_back(figure);
    return done_ = end;
  }

  std::string_view line_;
  size_t done_ = 0;
  ParsedLine result_;
};

}  // namespace

ParsedLine parse_line(std::string_view line) { return Scanner(line).scan(); }

}  // namespace autobuild
