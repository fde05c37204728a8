#include "measure/verify/text/tokens.hpp"

#include <span>

#include "support/text/text.hpp"

namespace autobuild {
namespace {

bool is_word_character(unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; }

// A number that is out of range is one token too: "-nan", or Fortran's row of stars.
void add_words(std::string_view text, Tokens& tokens) {
  for (text = trim(text); !text.empty();) {
    const bool is_signed =
        contains("+-", text.substr(0, 1)) && matches_any(lowercase(text.substr(1, 3)), "nan inf");
    size_t size = is_signed ? 1 : 0;
    while (size < text.size() && (text[0] == '*' ? text[size] == '*' : is_word_character(text[size]))) ++size;
    size = std::max<size_t>(size, 1);
    tokens.push_back({text.substr(0, size), {}});
    text = trim(text.substr(size));
  }
}

bool line_up(std::span<const Token> a, std::span<const Token> b) {
  const auto is_mark = [](const Token& token) {
    return !token.figure && !token.is_word() && token.text[0] != '*';
  };
  return std::ranges::equal(
      a, b, [&](const Token& x, const Token& y) { return x.text == y.text || (!is_mark(x) && !is_mark(y)); });
}

// The positions of a longest common subsequence, in order.
std::vector<std::pair<size_t, size_t>> common_tokens(const Tokens& a, const Tokens& b) {
  std::vector<std::vector<uint16_t>> longest(a.size() + 1, std::vector<uint16_t>(b.size() + 1));
  for (size_t x = a.size(); x-- > 0;) {
    for (size_t y = b.size(); y-- > 0;)
      longest[x][y] =
          a[x].text == b[y].text ? longest[x + 1][y + 1] + 1 : std::max(longest[x + 1][y], longest[x][y + 1]);
  }
  std::vector<std::pair<size_t, size_t>> common;
  for (size_t x = 0, y = 0; x < a.size() && y < b.size();) {
    if (a[x].text == b[y].text) {
      common.emplace_back(x++, y++);
    } else {
      ++(longest[x + 1][y] >= longest[x][y + 1] ? x : y);
    }
  }
  return common;
}

void add_counterparts(std::span<const Token> own, std::span<const Token> other,
                      std::vector<Counterpart>& all) {
  if (line_up(own, other)) {
    for (const Token& token : other) all.push_back({token});
    return;
  }
  const std::string_view text = other.empty()
                                    ? std::string_view()
                                    : std::string_view(other.front().text.begin(), other.back().text.end());
  all.insert(all.end(), own.size(), {{text, {}}, true});
}

}  // namespace

bool Token::is_word() const { return !figure && !text.empty() && is_word_character(text.back()); }

Tokens tokens_of(std::string_view line) {
  const ParsedLine parsed = parse_line(line);
  Tokens tokens;
  for (const Figure& figure : parsed.figures) {
    add_words(figure.before, tokens);
    tokens.push_back(
        {{figure.text.begin(), (figure.unit.empty() ? figure.text : figure.unit).end()}, figure});
  }
  add_words(parsed.figures.empty() ? line : parsed.figures.back().after, tokens);
  return tokens;
}

std::vector<Counterpart> counterparts_of(const Tokens& tokens, std::string_view other_line) {
  constexpr size_t most_pairs_of_tokens = 1000000;
  const Tokens other = tokens_of(other_line);
  std::vector<Counterpart> all;
  if (line_up(tokens, other)) {
    add_counterparts(tokens, other, all);
    return all;
  }
  // Lines that are too long to align show nothing, so each token stands for itself.
  if (tokens.size() * other.size() > most_pairs_of_tokens) {
    add_counterparts(tokens, tokens, all);
    return all;
  }
  size_t done = 0;
  for (const auto& [x, y] : common_tokens(tokens, other)) {
    add_counterparts(std::span(tokens).subspan(all.size(), x - all.size()),
                     std::span(other).subspan(done, y - done), all);
    all.push_back({other[y]});
    done = y + 1;
  }
  add_counterparts(std::span(tokens).subspan(all.size()), std::span(other).subspan(done), all);
  return all;
}

}  // namespace autobuild
