#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace autobuild {

enum class Language { c, cxx, fortran };
inline constexpr std::array all_languages{Language::c, Language::cxx, Language::fortran};

// Flang belongs to the clang family.
enum class Family { gcc, clang, intel, aocc, nvhpc };
inline constexpr std::array all_families{Family::gcc, Family::clang, Family::intel, Family::aocc,
                                         Family::nvhpc};

constexpr std::string_view name_of(Language language) {
  return language == Language::c ? "c" : language == Language::cxx ? "c++" : "fortran";
}

constexpr std::string_view name_of(Family family) {
  constexpr std::array names{"gcc", "clang", "intel", "aocc", "nvhpc"};
  return names.at(static_cast<size_t>(family));
}

// Whether its C and C++ drivers are Clang's, and so take Clang's flags and PGO data.
constexpr bool is_clang_based(Family family) { return family != Family::gcc && family != Family::nvhpc; }

constexpr std::optional<Language> language_named(std::string_view name) {
  for (const Language language : all_languages) {
    if (name_of(language) == name) return language;
  }
  return std::nullopt;
}

// Of a family's name, or a toolchain's: "clang-19".
constexpr Family family_named(std::string_view name) {
  for (const Family family : all_families) {
    if (name.starts_with(name_of(family))) return family;
  }
  return Family::gcc;
}

}  // namespace autobuild
