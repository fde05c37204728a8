#include "project/variants/constraint.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>

#include "support/error.hpp"
#include "support/text/pattern.hpp"
#include "support/text/spelling.hpp"

namespace autobuild {
namespace {

constexpr size_t longest_constraint = 1000;
// In order of precedence, the lowest first.
constexpr std::array binary_operators{"||", "&&", "== != < <= > >=", "+ -", "/ % *"};

Words tokens_of(std::string_view text) {
  static const Pattern token(
      R"(^(\d[\d.]*(?:[eE][-+]?\d+)?\w*|\w+(?:\.\w+)?|\{[\w.]+\}|"[^"]*"|'[^']*'|[<>=!]=|&&|\|\||(?s:\C)))");
  Words tokens;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    std::string word = token.first_group(text).value_or(std::string(text));
    text.remove_prefix(word.size());
    if (word.size() > 2 && word.starts_with('{')) word = word.substr(1, word.size() - 2);
    for (const auto& [spoken, written] : {std::pair("and", "&&"), {"or", "||"}, {"not", "!"}, {"=", "=="}}) {
      if (lowercase(word) == spoken) word = written;
    }
    tokens.push_back(word);
  }
  return tokens;
}

double calculate(const std::string& operation, double a, double b) {
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "/") return a / b;
  if (operation == "%") return std::fmod(a, b);
  if (operation == "&&") return a != 0 && b != 0;
  if (operation == "||") return a != 0 || b != 0;
  if (operation == "!=") return a != b;
  return (operation[0] == '<' && a < b) || (operation[0] == '>' && a > b) ||
         (operation.back() == '=' && a == b);
}

}  // namespace

class Constraint::Parser {
 public:
  Parser(Constraint& constraint, const std::string& text, const Words& names, const Words& words)
      : steps_(constraint.steps_),
        origin_(constraint.origin_),
        tokens_(tokens_of(text)),
        names_(names),
        words_(words) {
    tokens_.emplace_back();
  }

  void whole() {
    binary(0);
    if (!tokens_[at_].empty()) refuse("an operator");
  }

 private:
  [[noreturn]] void refuse(const std::string& wanted) const {
    throw UsageError(fmt::format("{} needs {} {}", origin_, wanted,
                                 tokens_[at_].empty() ? "at its end" : "before " + printable(tokens_[at_])));
  }

  void binary(size_t level) {
    if (level == binary_operators.size()) return operand();
    binary(level + 1);
    for (bool compared = false; is_among(tokens_[at_], split(binary_operators.at(level)));) {
      const bool compares = matches_any(tokens_[at_], "< <= > >=");
      // In C, 20 < n < 300 is always true.
      if (std::exchange(compared, compares) && compares)
        refuse("&& between its comparisons, as in a < b && b < c,");
      const std::string& operation = tokens_[at_++];
      binary(level + 1);
      steps_.push_back({Step::Kind::operation, operation});
    }
  }

  void operand() {
    const std::string& token = tokens_[at_];
    const bool quoted = token.size() > 1 && (token[0] == '"' || token[0] == '\'');
    const bool named = is_among(token, names_) || token == "cores" ||
                       (contains(token, ".") && is_among(token.substr(0, token.find('.') + 1), names_));
    if (token == "-" || token == "!") {
      ++at_;
      steps_.push_back({Step::Kind::literal, "0"});
      operand();
      return steps_.push_back({Step::Kind::operation, token == "!" ? "==" : "-"});
    }
    if (token == "(") {
      ++at_;
      binary(0);
      if (tokens_[at_] != ")") refuse("a closing parenthesis");
    } else if (quoted || named || parse_number(token) || (!token.empty() && is_among(token, words_))) {
      steps_.push_back({named ? Step::Kind::name : Step::Kind::literal,
                        quoted ? token.substr(1, token.size() - 2) : token});
    } else if (is_name(replace_all(token, ".", ""))) {
      Words known = names_;
      for (std::string& name : known) name += name.ends_with('.') ? "bytes" : "";
      append(known, words_);
      throw UsageError(fmt::format(
          R"({} names "{}", which is no variant, value, input or file's property; did you mean "{}"?)",
          origin_, token, nearest_word(token, known)));
    } else {
      refuse("a name or a number");
    }
    ++at_;
  }

  std::vector<Step>& steps_;
  const std::string& origin_;
  Words tokens_;  // the last is empty
  const Words& names_;
  const Words& words_;
  size_t at_ = 0;
};

Constraint::Constraint(const std::string& text, const Words& names, const Words& words,
                       const std::string& origin)
    : origin_(fmt::format("{}: `{}`", origin, printable(text, 80))) {
  if (text.size() > longest_constraint)
    throw UsageError(fmt::format("{} is longer than the limit of {} bytes", origin_, longest_constraint));
  Parser(*this, text, names, words).whole();
}

Words Constraint::names() const {
  Words names;
  for (const auto& [kind, text] : steps_) {
    if (kind == Step::Kind::name && text != "cores") names.push_back(text);
  }
  return names;
}

bool Constraint::holds(const Values& values, int cores) const {
  struct Operand {
    std::optional<double> number;
    std::string text;
  };
  const auto number_of = [&](const Operand& operand) {
    if (operand.number) return *operand.number;
    if (matches_any(operand.text, "true false")) return operand.text == "true" ? 1.0 : 0.0;
    throw UsageError(
        fmt::format("{} reckons with \"{}\", which is no number", origin_, printable(operand.text)));
  };
  std::vector<Operand> stack;
  for (const auto& [kind, text] : steps_) {
    if (kind != Step::Kind::operation) {
      if (kind == Step::Kind::name && text != "cores" && !values.contains(text)) return true;
      const std::string value = kind == Step::Kind::literal ? text
                                : text == "cores"           ? std::to_string(cores)
                                                            : values.at(text);
      stack.push_back({parse_number(value), value});
      continue;
    }
    const Operand b = stack.back();
    stack.pop_back();
    Operand& a = stack.back();
    const bool as_text = matches_any(text, "== !=") && (!a.number || !b.number) &&
                         !matches_any(a.text, "true false") && !matches_any(b.text, "true false");
    a = {as_text ? (a.text == b.text) == (text == "==") : calculate(text, number_of(a), number_of(b)),
         "(a number)"};
  }
  return number_of(stack.back()) != 0;
}

}  // namespace autobuild
