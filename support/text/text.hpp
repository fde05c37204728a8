#pragma once

// Header-only and free of other libraries, so that the compiler wrapper can use it.

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

namespace autobuild {

using Words = std::vector<std::string>;

inline constexpr std::string_view whitespace = " \t\r\n\f\v";

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <class Range, class Value>
bool is_among(const Value& value, const Range& range) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

inline std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
  return text.substr(0, text.find_last_not_of(whitespace) + 1);
}

inline std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

// Splits at any of the separators, and leaves out empty pieces.
inline Words split(std::string_view text, std::string_view separators = whitespace) {
  Words words;
  for (size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, at);
    words.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return words;
}

template <class Range>
std::string join(const Range& words, std::string_view separator = " ") {
  std::string text;
  bool first = true;
  for (const auto& word : words) {
    if (!first) text += separator;
    text += word;
    first = false;
  }
  return text;
}

inline std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// Whether `word` is one of the space-separated patterns. A pattern that ends in '*' is a prefix.
inline bool matches_any(std::string_view word, std::string_view patterns) {
  while (!patterns.empty()) {
    const std::string_view pattern = patterns.substr(0, patterns.find(' '));
    if (pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1)) : word == pattern) {
      return true;
    }
    patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
  }
  return false;
}

// One word of shell text that means exactly `word`.
inline std::string shell_quote(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 ||
           std::string_view("_-+=/.,:@%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return word;
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

inline std::string shell_join(Words words) {
  for (std::string& word : words) word = shell_quote(word);
  return join(words);
}

// "1 run", "3 runs".
inline std::string counted(size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

// Other programs' text, made safe for a terminal: no control characters, and at most `limit` bytes.
inline std::string printable(std::string_view text, size_t limit = 200) {
  size_t size = std::min(text.size(), limit);
  while (size < text.size() && size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80) --size;
  std::string result(text.substr(0, size));
  for (char& c : result) {
    if (std::iscntrl(static_cast<unsigned char>(c)) != 0) c = c == '\t' || c == '\r' || c == '\n' ? ' ' : '?';
  }
  return size < text.size() ? result + "..." : result;
}

}  // namespace autobuild
