#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace autobuild {

// A regular expression in RE2's syntax, which takes linear time on any text.
class Pattern {
 public:
  // Throws UsageError, which begins with `origin`.
  explicit Pattern(const std::string& text, const std::string& origin = "pattern");

  bool found_in(std::string_view text) const;
  // What the first group matched.
  std::optional<std::string> first_group(std::string_view text) const;
  // Likewise, as a part of `text`.
  std::optional<std::string_view> place_of_first_group(std::string_view text) const;
  int groups() const;
  const std::string& text() const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace autobuild
