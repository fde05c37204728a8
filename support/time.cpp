#include "support/time.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <map>

#include "support/text/text.hpp"

namespace autobuild {

std::optional<Seconds> parse_duration(std::string_view text) {
  static const std::map<std::string_view, double> units{
      {"ms", 1e-3},   {"s", 1},        {"sec", 1},     {"secs", 1},     {"second", 1},
      {"seconds", 1}, {"m", 60},       {"min", 60},    {"mins", 60},    {"h", 3600},
      {"hour", 3600}, {"hours", 3600}, {"minute", 60}, {"minutes", 60}, {"d", 86400}};
  const std::string lower = lowercase(text);
  double total = 0;
  for (std::string_view rest = trim(lower); !rest.empty();) {
    double value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc() || value < 0) return std::nullopt;
    rest = trim(rest.substr(end - rest.data()));
    const std::string_view unit = rest.substr(0, rest.find_first_of("0123456789. "));
    const bool bare = rest.empty() && total == 0;
    if (!bare && !units.contains(unit)) return std::nullopt;
    total += bare ? value : value * units.at(unit);
    rest = trim(rest.substr(unit.size()));
  }
  constexpr double a_year = 365 * 86400.0;
  if (!(total > 0 && total <= a_year)) return std::nullopt;
  return Seconds(total);
}

std::string format_duration(Seconds duration) {
  const auto seconds = static_cast<long>(std::ceil(std::max(duration.count(), 0.0)));
  if (seconds < 60) return fmt::format("{}s", seconds);
  const long minutes = (seconds + 59) / 60;
  if (minutes >= 60) return fmt::format("{}h{:02}m", minutes / 60, minutes % 60);
  return seconds % 60 == 0 ? fmt::format("{}m", minutes)
                           : fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
}

std::string format_time(Seconds time) {
  if (time.count() < 0.9995) return fmt::format("{:.3g} ms", time.count() * 1e3);
  return time.count() < 999.5 ? fmt::format("{:.3g} s", time.count()) : fmt::format("{:.0f} s", time.count());
}

}  // namespace autobuild
