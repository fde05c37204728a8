#pragma once

#include <optional>

#include "measure/verify/text/figures.hpp"

namespace autobuild {

// A figure with its unit of time, a word, or a mark of punctuation. The views point into the line.
struct Token {
  std::string_view text;
  std::optional<Figure> figure;

  bool is_number() const { return figure && !figure->is_date; }
  bool is_word() const;
};

using Tokens = std::vector<Token>;

// White space is left out.
Tokens tokens_of(std::string_view line);

// What stands in a token's place in another run's line.
struct Counterpart : Token {
  // If set, the wording differs here, and `text` is everything that replaces this token and its changed
  // neighbours.
  bool reworded = false;
};

// One for each of `tokens`.
std::vector<Counterpart> counterparts_of(const Tokens& tokens, std::string_view other_line);

}  // namespace autobuild
