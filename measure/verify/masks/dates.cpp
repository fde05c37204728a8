#include "measure/verify/masks/dates.hpp"

#include <cmath>

#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

bool is_calendar_name(const Token& token) {
  return token.figure && token.figure->is_date &&
         std::isalpha(static_cast<unsigned char>(token.text[0])) != 0;
}

// The leading numbers of a token that has the shape of a date or a time: three, or two in "1m2.5s".
std::vector<double> fields_of_date(const Token& token) {
  std::vector<double> fields;
  if (!token.figure || !token.figure->is_date || is_calendar_name(token)) return fields;
  for (const std::string& field : split(token.text, ":/-+ TmsZ")) {
    if (fields.size() < 3) fields.push_back(std::strtod(field.c_str(), nullptr));
  }
  return fields;
}

std::optional<double> seconds_in(const Token& token) {
  const std::vector<double> fields = fields_of_date(token);
  if (fields.size() == 2) return 60 * fields[0] + fields[1];
  if (fields.size() != 3 || fields[1] >= 60 || fields[2] >= 61) return std::nullopt;
  return 3600 * fields[0] + 60 * fields[1] + fields[2];
}

bool show_years(const Token& fast, const Token& control) {
  const std::vector<double> first = fields_of_date(fast);
  const std::vector<double> second = fields_of_date(control);
  const auto is_year = [&](size_t at) {
    return (first[at] == 2011 && second[at] == 2017) || (first[at] == 11 && second[at] == 17);
  };
  return first.size() == 3 && second.size() == 3 && (is_year(0) || is_year(2));
}

// The experiments' times of day are 7:27:33 apart, or an hour more or less where summer time intervenes.
// Threads read the clock in any order, so a time that one of them prints may be some steps of the clock off.
bool show_times_of_day(const Token& fast, const Token& control) {
  constexpr double gap = 7 * 3600 + 27 * 60 + 33;
  constexpr double half_day = 12 * 3600;
  constexpr double slack = 60;
  const std::optional<double> first = seconds_in(fast);
  const std::optional<double> second = seconds_in(control);
  if (!first || !second || std::max(*first, *second) >= 2 * half_day) return false;
  const double off = std::remainder(*second - *first - gap, half_day);
  return std::abs(off) <= 3600 + slack && std::abs(std::remainder(off, 3600)) <= slack;
}

}  // namespace

bool show_dates(const Token& fast, const Token& control) {
  if (show_years(fast, control) || show_times_of_day(fast, control)) return true;
  static const Pattern first_date(R"((^|\D)(2011(03\d*)?|11031\d+|1\d03(20)?11|031\d(20)?11)(\D|$))");
  static const Pattern second_date(R"((^|\D)(2017(08\d*)?|17082\d+|2\d08(20)?17|082\d(20)?17)(\D|$))");
  if (first_date.found_in(fast.text) && second_date.found_in(control.text)) return true;
  // Seconds, milliseconds, microseconds or nanoseconds since 1970.
  static const Pattern first_stamp(R"((^|\D)1300\d{6}(\d{3})*(\D|$))");
  static const Pattern second_stamp(R"((^|\D)150[34]\d{6}(\d{3})*(\D|$))");
  return first_stamp.found_in(fast.text) && second_stamp.found_in(control.text);
}

bool show_field_of_date(const Token& fast, const Token& control) {
  if (is_calendar_name(fast) && is_calendar_name(control)) return true;
  static const Pattern digits(R"(^[-T]?(\d{1,6})(\.\d*)?Z?$)");
  const auto first = digits.first_group(fast.text);
  const auto second = digits.first_group(control.text);
  if (!first || !second) return false;
  const long a = std::stol(*first);
  const long b = std::stol(*second);
  const auto apart = [&](long below, long period, long least, long most) {
    const long gap = ((b - a) % period + period) % period;
    return std::max(a, b) < below && gap >= least && gap <= most;
  };
  const auto seconds = [](long time) { return time / 10000 * 3600 + time / 100 % 100 * 60 + time % 100; };
  const auto minutes = [](long time) { return time / 100 * 60 + time % 100; };
  const auto within_hour = [](long gap, long period) { return (gap % period + period) % period; };
  // The dates are 27 minutes and 33.481757 seconds past whole hours apart. Summer time may shift the hours.
  return (a == 11 && b == 17) || (a == 3 && b == 8) || (a >= 12 && apart(32, 31, 10, 12)) ||
         apart(24, 12, 6, 9) || apart(60, 60, 27, 28) || apart(60, 60, 33, 34) ||
         apart(1000, 1000, 481, 482) || apart(1000000, 1000000, 481757, 481757) ||
         (first->size() == 4 && within_hour(minutes(b) - minutes(a) - 27, 60) <= 1) ||
         (first->size() >= 5 && within_hour(seconds(b) - seconds(a) - 1653, 3600) <= 1);
}

bool show_duration(const Token& slower, const Token& fast, const Token& control) {
  const std::optional<double> least = seconds_in(slower);
  const std::optional<double> first = seconds_in(fast);
  const std::optional<double> second = seconds_in(control);
  return least && first && second && 3 * *least < std::min(*first, *second) &&
         std::abs(*first - *second) <= std::max(1.0, 0.25 * *first);
}

}  // namespace autobuild
