#pragma once

#include <string>

namespace autobuild {

// Where a program comes from, for the rows that `collect` writes. Each part may be empty.
struct Origin {
  std::string suite;
  std::string version;
  std::string family;        // programs that are alike, which an evaluation must hold out together
  bool application = false;  // Whether it is a real application, which an evaluation also reports apart.

  auto operator<=>(const Origin&) const = default;
};

}  // namespace autobuild
