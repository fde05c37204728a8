#include "project/variants/placeholders.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <functional>

namespace autobuild {
namespace {

bool belongs_in_a_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// `open` holds the quotes and command substitutions that have begun, the innermost last.
void follow_quotes(char c, bool after_dollar, std::string& open) {
  const char inside = open.empty() ? '(' : open.back();
  if (!open.empty() && c == (inside == '(' ? ')' : inside)) return open.pop_back();
  if (inside == '\'') return;
  if (c == '`' || (c == '(' && after_dollar) || (inside != '"' && (c == '\'' || c == '"' || c == '(')))
    open += c;
}

using Replace = std::function<std::optional<std::string>(const std::string& name, const std::string& open)>;

std::string rewrite_placeholders(std::string_view text, Syntax syntax, const Replace& replace) {
  std::string result;
  std::string open;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool shell = syntax == Syntax::shell;
    const bool after_dollar = at > 0 && text[at - 1] == '$' && (at < 2 || text[at - 2] != '\\');
    if (text[at] == '{' && !after_dollar) {
      size_t end = at + 1;
      while (end < text.size() && belongs_in_a_name(text[end])) ++end;
      const std::string name(text.substr(at + 1, end - at - 1));
      const auto value =
          text.substr(end).starts_with('}') && is_name(name) ? replace(name, open) : std::nullopt;
      if (value) {
        result += *value;
        at = end;
        continue;
      }
    }
    result += text[at];
    if (shell && text[at] == '\\' && !open.ends_with('\'') && at + 1 < text.size()) {
      result += text[++at];
    } else if (shell) {
      follow_quotes(text[at], after_dollar, open);
    }
  }
  return result;
}

std::string quoted_within(const std::string& value, const std::string& open) {
  std::string word = shell_quote(value);
  if (word == value) return word;
  if (open.ends_with('\'') || open.ends_with('"')) word = open.back() + word + open.back();
  // Between backquotes the shell reads the text twice.
  if (contains(open, "`")) word = replace_all(replace_all(word, "\\", "\\\\"), "`", "\\`");
  return word;
}

}  // namespace

std::string describe(const Values& values) {
  Words words;
  for (const auto& [name, value] : values)
    words.insert(name == "platform" ? words.begin() : words.end(), name + "=" + shell_quote(value));
  return join(words);
}

bool is_name(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, belongs_in_a_name);
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number)
                                                                            : std::nullopt;
}

std::string number_text(double number) {
  return number == std::round(number) && std::abs(number) < 1e16 ? fmt::format("{:.0f}", number + 0.0)
                                                                 : fmt::format("{:.6g}", number);
}

std::vector<Placeholder> placeholders_in(std::string_view text, Syntax syntax) {
  std::vector<Placeholder> found;
  rewrite_placeholders(text, syntax, [&](const std::string& name, const std::string& open) {
    found.push_back({name, open.ends_with('\'')});
    return std::nullopt;
  });
  return found;
}

std::string fill_placeholders(std::string_view text, const Values& values, Syntax syntax) {
  return rewrite_placeholders(
      text, syntax, [&](const std::string& name, const std::string& open) -> std::optional<std::string> {
        const auto value = values.find(name);
        if (value == values.end()) return std::nullopt;
        return syntax == Syntax::shell ? quoted_within(value->second, open) : value->second;
      });
}

}  // namespace autobuild
