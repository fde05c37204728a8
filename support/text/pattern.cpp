#include "support/text/pattern.hpp"

#include <re2/re2.h>

#include "support/error.hpp"
#include "support/text/text.hpp"

namespace autobuild {

Pattern::Pattern(const std::string& text, const std::string& origin)
    : compiled_(std::make_shared<RE2>(text, RE2::Quiet)) {
  if (!compiled_->ok()) {
    throw UsageError(origin + ": \"" + printable(text) +
                     "\" is not a regular expression: " + printable(compiled_->error()));
  }
}

bool Pattern::found_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

std::optional<std::string> Pattern::first_group(std::string_view text) const {
  const std::optional<std::string_view> group = place_of_first_group(text);
  return group ? std::optional(std::string(*group)) : std::nullopt;
}

std::optional<std::string_view> Pattern::place_of_first_group(std::string_view text) const {
  re2::StringPiece group;
  if (!RE2::PartialMatch({text.data(), text.size()}, *compiled_, &group)) return std::nullopt;
  return std::string_view(group.data(), group.size());
}

int Pattern::groups() const { return compiled_->NumberOfCapturingGroups(); }

const std::string& Pattern::text() const { return compiled_->pattern(); }

}  // namespace autobuild
