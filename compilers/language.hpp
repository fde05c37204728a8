#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace autobuild {

enum class Language { c, cxx, fortran };
inline constexpr std::array all_languages{Language::c, Language::cxx, Language::fortran};

// Flang belongs to the clang family.
enum class Family { gcc, clang };

constexpr std::string_view name_of(Language language) {
  return language == Language::c ? "c" : language == Language::cxx ? "c++" : "fortran";
}

constexpr std::string_view name_of(Family family) { return family == Family::gcc ? "gcc" : "clang"; }

constexpr std::optional<Language> language_named(std::string_view name) {
  for (const Language language : all_languages) {
    if (name_of(language) == name) return language;
  }
  return std::nullopt;
}

}  // namespace autobuild
