#pragma once

// `{name}` in the settings, and the values that take its place.

#include <map>
#include <optional>

#include "support/text/text.hpp"

namespace autobuild {

// The value of each variant or input.
using Values = std::map<std::string, std::string>;

// "method=counting threads=2"
std::string describe(const Values& values);

bool is_name(std::string_view text);

// Nothing unless all of the text is one finite number.
std::optional<double> parse_number(std::string_view text);

// A whole number in full, and any other with six digits.
std::string number_text(double number);

enum class Syntax { plain, shell };

struct Placeholder {
  std::string name;
  bool quoted = false;  // Whether it stands between single quotes, where the braces may belong to awk.
};

// The shell's own `${name}` is not a placeholder.
std::vector<Placeholder> placeholders_in(std::string_view text, Syntax syntax);

// Replaces those that have a value. In shell text the value stays one word, whatever quotes stand around it.
std::string fill_placeholders(std::string_view text, const Values& values, Syntax syntax);

}  // namespace autobuild
