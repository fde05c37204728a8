#include "planner/header.hpp"

#include <fmt/core.h>

#include "planner/constraint_code.hpp"
#include "planner/learn/cost_model.hpp"

namespace autobuild {
namespace {

std::string uppercase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

// Any character that could end a string or a comment, in either language's preprocessor, is written as an
// octal escape.
std::string c_string(const std::string& text) {
  std::string result = "\"";
  for (const unsigned char c : text)
    result += std::isalnum(c) != 0 || contains(" =,._-+:", std::string(1, static_cast<char>(c)))
                  ? std::string(1, static_cast<char>(c))
                  : fmt::format("\\{:03o}", c);
  return result + '"';
}

class HeaderWriter {
 public:
  HeaderWriter(const Plan& plan, const std::string& prefix)
      : plan_(plan),
        domain_(plan.domain()),
        curves_(fit_curves(domain_, plan.probes, plan.variants.size())),
        prefix_(prefix) {
    taken_ = {lowercase(prefix), lowercase(prefix + "_choose"), lowercase(prefix + "_name"),
              lowercase(prefix + "_h")};
    for (const Values& variant : plan.variants) {
      Words words;
      for (const auto& [name, value] : variant)
        words.insert(name == platform_variant ? words.begin() : words.end(),
                     parse_number(value) ? name + "_" + value : value);
      constants_.emplace_back(uppercase(fresh_name(prefix + "_" + join(words, "_"))), constants_.size());
    }
    for (const Axis& axis : domain_.axes()) {
      parameters_[axis.name] = fresh_name("in_" + axis.name);
      for (const std::string& category : axis.categories) {
        const std::string name = uppercase(fresh_name(prefix + "_" + axis.name + "_" + category));
        categories_[{axis.name, category}] = name;
        constants_.emplace_back(name, &category - axis.categories.data());
      }
    }
    std::map<std::string, bool> numeric;
    for (const Values& variant : plan.variants) {
      for (const auto& [name, value] : variant)
        numeric.emplace(name, true).first->second &= parse_number(value).has_value();
    }
    for (const auto& [name, holds] : numeric) {
      if (holds) tables_.emplace_back(fresh_name(prefix + "_" + name), name);
    }
  }

  std::string text() const {
    return fmt::format(R"({0} It needs nothing else.

   {1}_choose gives the number of the fastest variant for an input, as one of the constants.
   In Fortran, include this above a program unit of a .F90 file, and `use {1}`. */
#ifndef {2}_H
#define {2}_H
#if defined(__GFORTRAN__) || defined(__flang__) || defined(__FLANG) || defined({2}_FORTRAN)
{3}#else
{4}#endif
#endif
)",
                       header_mark, prefix_, uppercase(prefix_), in_fortran(), in_c());
  }

 private:
  // Makes a unique name. Fortran allows 63 characters, and ignores letter case.
  std::string fresh_name(std::string wanted) {
    std::ranges::replace_if(wanted, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    wanted = join(split(wanted, "_"), "_").substr(0, 56);
    std::string name = wanted;
    for (int count = 2; !taken_.insert(lowercase(name)).second; ++count)
      name = fmt::format("{}_{}", wanted, count);
    return name;
  }

  std::string condition(const Tree& node, bool fortran) const {
    const std::string_view gap = fortran ? " &\n        " : " ";
    const auto wrapped = [&](const std::string& a, const std::string& b) {
      return a + std::string(a.size() + b.size() > 60 ? gap : " ") + b;
    };
    if (node.category)
      return wrapped(parameters_.at(node.subject) + " ==", categories_.at({node.subject, *node.category}));
    const size_t sign = node.subject.find_first_of("*/");
    std::string subject = parameters_.at(node.subject.substr(0, sign));
    if (sign != std::string::npos)
      subject = wrapped(subject + " " + node.subject[sign], parameters_.at(node.subject.substr(sign + 1)));
    return wrapped(subject + " <", real_text(node.below, fortran ? 'd' : 'e'));
  }

  // A leaf's variant, and then those that take its place where the constraints rule it out. They are in the
  // order of their mean costs on the inputs where that happens.
  std::vector<size_t> picks_of(const Tree& leaf) const {
    constexpr size_t drawn_inputs = 500;
    std::vector<size_t> picks(plan_.variants.size());
    std::iota(picks.begin(), picks.end(), 0);
    Vector costs(picks.size());
    for (const Values& input : domain_.draw(drawn_inputs, 1)) {
      if (plan_.tree.choose(input) != leaf.variant || plan_.allows(leaf.variant, input)) continue;
      for (const size_t variant : picks) costs[variant] += curves_[variant].mean(domain_.coordinates(input));
    }
    std::ranges::stable_sort(
        picks, {}, [&](size_t variant) { return std::pair(variant != leaf.variant, costs[variant]); });
    return picks;
  }

  std::string leaf_statements(const Tree& leaf, const std::string& indent, bool fortran) const {
    const auto give = [&](const std::string& value) {
      return fmt::format(fmt::runtime(fortran ? "variant = {}\n" : "return {};\n"), value);
    };
    std::string text;
    for (const size_t variant : picks_of(leaf)) {
      const std::string allowed = constraint_code(plan_, variant, parameters_, fortran);
      if (allowed.empty()) return text + indent + give(constants_[variant].first);
      text += fmt::format(
          fmt::runtime(fortran ? "{0}if ({1}) then\n{0}  {2}{0}  return\n{0}end if\n" : "{0}if ({1}) {2}"),
          indent, allowed, give(constants_[variant].first));
    }
    return text + indent + give("-1");
  }

  std::string statements(const Tree& node, const std::string& indent, bool fortran) const {
    if (node.is_leaf()) return leaf_statements(node, indent, fortran);
    return fmt::format(fmt::runtime(fortran ? "{0}if ({1}) then\n{2}{0}else\n{3}{0}end if\n"
                                            : "{0}if ({1}) {{\n{2}{0}}} else {{\n{3}{0}}}\n"),
                       indent, condition(node, fortran), statements(node.branches[0], indent + "  ", fortran),
                       statements(node.branches[1], indent + "  ", fortran));
  }

  // The value of a numeric variant in each combination, or 0 where a combination lacks it.
  Words column_of(const std::string& name, char exponent) const {
    Words numbers;
    for (const Values& variant : plan_.variants)
      numbers.push_back(real_text(variant.contains(name) ? *parse_number(variant.at(name)) : 0, exponent));
    return numbers;
  }

  std::string in_c() const {
    Words constants;
    for (const auto& [name, number] : constants_) constants.push_back(fmt::format("  {} = {}", name, number));
    std::string text = "enum {\n" + join(constants, ",\n") + "\n};\n\n";
    Words parameters;
    std::string unused;
    for (const Axis& axis : domain_.axes()) {
      parameters.push_back((axis.range ? "double " : "int ") + parameters_.at(axis.name));
      unused += "  (void)" + parameters_.at(axis.name) + ";\n";
    }
    text += fmt::format("static inline int {}_choose({}) {{\n{}{}}}\n", prefix_,
                        parameters.empty() ? "void" : join(parameters, ", "), unused,
                        statements(plan_.tree, "  ", false));
    const auto add_table = [&](const std::string& type, const std::string& function, const Words& items) {
      text += fmt::format(
          "\nstatic inline {0} {1}(int variant) {{\n  static {0} const all[] = {{{2}}};\n  return "
          "variant < 0 ? {3} : all[variant];\n}}\n",
          type, function, join(items, ", "), type == "double" ? "0" : "\"\"");
    };
    Words names;
    for (const Values& variant : plan_.variants) names.push_back(c_string(describe(variant)));
    add_table("const char*", prefix_ + "_name", names);
    for (const auto& [function, name] : tables_) add_table("double", function, column_of(name, 'e'));
    return text;
  }

  std::string in_fortran() const {
    std::string text = "module " + prefix_ + "\n  implicit none\n";
    for (const auto& [name, number] : constants_)
      text += fmt::format("  integer, parameter :: {} = {}\n", name, number);
    for (const auto& [table, name] : tables_) {
      text += fmt::format("  double precision, parameter :: {}(0:{}) = [ &\n    {}]\n", table,
                          plan_.variants.size() - 1, join(column_of(name, 'd'), ", &\n    "));
    }
    Words parameters;
    std::string declarations;
    for (const Axis& axis : domain_.axes()) {
      declarations += fmt::format("    {}, intent(in) :: {}\n", axis.range ? "double precision" : "integer",
                                  parameters.emplace_back(parameters_.at(axis.name)));
    }
    return text + fmt::format(
                      "contains\n  pure integer function {}_choose( &\n      {}) result(variant)\n{}{}  end "
                      "function\nend module\n",
                      prefix_, join(parameters, ", &\n      "), declarations,
                      statements(plan_.tree, "    ", true));
  }

  const Plan& plan_;
  Domain domain_;
  std::vector<CostCurve> curves_;
  std::string prefix_;
  std::set<std::string> taken_;
  std::vector<std::pair<std::string, size_t>> constants_;  // the variants' first
  std::map<std::string, std::string> parameters_;
  std::map<std::pair<std::string, std::string>, std::string> categories_;
  std::vector<std::pair<std::string, std::string>> tables_;  // for the variants that are numbers
};

}  // namespace

std::string plan_header(const Plan& plan, const std::string& prefix) {
  return HeaderWriter(plan, prefix).text();
}

}  // namespace autobuild
