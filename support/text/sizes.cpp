#include "support/text/sizes.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/error.hpp"
#include "support/text/text.hpp"

namespace autobuild {

uint64_t parse_size(const std::string& text, const std::string& origin) {
  char* rest = nullptr;
  double bytes = std::strtod(text.c_str(), &rest);
  std::string unit = lowercase(trim(rest));
  if (const size_t power = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
      power != std::string::npos) {
    bytes *= std::pow(1024.0, power + 1);
    unit.erase(0, unit == unit.substr(0, 1) + "ib" ? 2 : 1);
  }
  if ((unit.empty() || unit == "b") && bytes >= 64 && bytes < 1e18) return static_cast<uint64_t>(bytes);
  throw UsageError(fmt::format("{} must be a size of 64 bytes or more, such as 32KiB or 64GiB, not \"{}\"",
                               origin, printable(text, 60)));
}

std::string format_size(double bytes) {
  const Words units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

}  // namespace autobuild
