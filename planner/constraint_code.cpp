// Every operand becomes a number of double precision. A truth is 1 or 0, and each text has a number of its
// own.

#include "planner/constraint_code.hpp"

#include <fmt/core.h>

namespace autobuild {
namespace {

class ConstraintTranslator {
 public:
  ConstraintTranslator(const Plan& plan, const std::map<std::string, std::string>& parameters, bool fortran)
      : domain_(plan.domain()), cores_(plan.processor.cores), parameters_(parameters), fortran_(fortran) {}

  std::string condition(const Constraint& constraint, const Values& variant) {
    using Kind = Constraint::Step::Kind;
    const Words names = constraint.names();
    const auto is_input = [&](const std::string& name) { return parameters_.contains(name); };
    if (std::ranges::none_of(names, is_input) || !std::ranges::all_of(names, [&](const std::string& name) {
          return is_input(name) || variant.contains(name);
        }))
      return "";
    Words stack;
    for (const auto& [kind, text] : constraint.steps()) {
      if (kind == Kind::operation) {
        const std::string right = stack.back();
        stack.pop_back();
        stack.back() = operation(text, stack.back(), right);
      } else if (kind == Kind::name && is_input(text)) {
        stack.push_back(input(text));
      } else {
        stack.push_back(literal(kind == Kind::literal ? text
                                : text == "cores"     ? std::to_string(cores_)
                                                      : variant.at(text)));
      }
    }
    return is_true(stack.back());
  }

 private:
  std::string literal(const std::string& text) {
    constexpr double unlike_any_number = -1e30;
    const double of_text =
        unlike_any_number * static_cast<double>(texts_.emplace(text, texts_.size() + 1).first->second);
    const double number = text == "true" ? 1 : text == "false" ? 0 : parse_number(text).value_or(of_text);
    return "(" + real_text(number, fortran_ ? 'd' : 'e') + ")";
  }

  // Fortran's lines are short, so each operation begins a new one.
  std::string gap() const { return fortran_ ? "&\n        " : ""; }

  std::string either(const std::string& test, const std::string& yes, const std::string& no) const {
    return fmt::format(fmt::runtime(fortran_ ? "merge({3}{1}, {3}{2}, {3}{0})" : "({0} ? {1} : {2})"), test,
                       yes, no, gap());
  }

  std::string input(const std::string& name) {
    const Words& categories = std::ranges::find(domain_.axes(), name, &Axis::name)->categories;
    std::string code = categories.empty() ? parameters_.at(name) : literal("");
    for (size_t index = 0; index < categories.size(); ++index)
      code = either(fmt::format("{} == {}", parameters_.at(name), index), literal(categories[index]), code);
    return code;
  }

  std::string is_true(const std::string& number) const { return number + (fortran_ ? " /= 0" : " != 0"); }

  std::string operation(const std::string& sign, const std::string& left, const std::string& right) {
    if (sign == "%")
      return fmt::format(
          fmt::runtime(fortran_ ? "mod({0}, {2}{1})" : "({0} - {1} * (double)(long long)({0} / {1}))"), left,
          right, gap());
    const bool joins_truths = sign == "&&" || sign == "||";
    const std::string spelled = !fortran_      ? sign
                                : sign == "&&" ? ".and."
                                : sign == "||" ? ".or."
                                : sign == "!=" ? "/="
                                               : sign;
    const std::string code = fmt::format("({} {} {}{})", joins_truths ? is_true(left) : left, spelled, gap(),
                                         joins_truths ? is_true(right) : right);
    return contains("+-*/", sign) ? code : either(code, literal("1"), literal("0"));
  }

  Domain domain_;
  int cores_;
  const std::map<std::string, std::string>& parameters_;
  bool fortran_;
  std::map<std::string, size_t> texts_;
};

}  // namespace

std::string real_text(double number, char exponent) {
  std::string text = fmt::format("{}", number);
  if (!contains(text, "e")) text += "e0";
  std::ranges::replace(text, 'e', exponent);
  return text;
}

std::string constraint_code(const Plan& plan, size_t variant,
                            const std::map<std::string, std::string>& parameters, bool fortran) {
  ConstraintTranslator translator(plan, parameters, fortran);
  Words conditions;
  for (const Constraint& constraint : plan.settings.declared.constraints)
    conditions.push_back(translator.condition(constraint, plan.variants[variant]));
  std::erase(conditions, "");
  return join(conditions, fortran ? " .and. &\n        " : " && ");
}

}  // namespace autobuild
