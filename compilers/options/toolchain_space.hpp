#pragma once

#include <optional>

#include "compilers/toolchains/supported_flags.hpp"

namespace autobuild {

// The conditions that hold, as a row's `needs` names them but without the "+".
using OptionConditions = std::set<std::string>;

struct SpaceLimits {
  OptionConditions conditions;
  bool fixed_target = false;  // every configuration has the target
  bool outlines_only = false;
  // A row with any other effect is offered only if `allowed` names it.
  Effects harmless{Effect::speed, Effect::chosen, Effect::own_objects};
  Words allowed;
  Words never;  // From "flags.never": no configuration may need one of these flags.
  Words tried;  // From "flags.try": the user's own options.
  // The combinations of variants that may be tried. One on a JVM or CUDA platform takes only the options of
  // that scope.
  std::map<Options, std::optional<Scope>> combinations{{Options(), std::nullopt}};
};

// Whether one of the user's words names the row: as its option, or as one of its flags.
bool is_named(const OptionRow& row, const SupportedFlags& supported, const Words& names);

// The same for "flags.allow", where a row of several flags is named by its first flag.
bool is_allowed(const OptionRow& row, const SupportedFlags& supported, const Words& allowed);

// The same for "flags.never", where -ffast-math also stands for each of its parts.
bool is_forbidden(const OptionRow& row, const SupportedFlags& supported, const Words& never);

// The rows that the limits leave, before any compiler is asked.
std::vector<OptionRow> rows_within(const SpaceLimits& limits);

// The configurations of one toolchain that are worth a trial.
class ToolchainSpace {
 public:
  ToolchainSpace(const SupportedFlags& supported, const SpaceLimits& limits);

  const std::string& toolchain() const { return toolchain_; }
  const std::vector<OptionRow>& rows() const { return rows_; }
  // The rows that could help, and are not offered because the program could notice them.
  const std::vector<OptionRow>& withheld() const { return withheld_; }
  const OptionRow* row(const Choice& choice) const;
  bool is_required(const std::string& option) const { return required_.contains(option); }

  // Every configuration that has no refinement.
  std::vector<Configuration> outlines() const;

  // Removes the choices that are not offered here, or that the other choices make pointless.
  Configuration settle(Configuration configuration) const;

  // Adds a choice, and removes those that conflict with it. The configuration is unchanged if the choice
  // would be pointless.
  Configuration apply(const Configuration& configuration, const Choice& choice) const;

  // Removes a choice, and those that need it.
  Configuration without(const Configuration& configuration, const Choice& choice) const;

  // The same configuration with fused multiply-add kept from changing its results, if that could matter.
  std::optional<Configuration> without_contraction(const Configuration& configuration) const;

 private:
  bool admits(const Configuration& configuration, const Choice& choice) const;
  std::optional<Scope> foreign_reach(const Configuration& configuration) const;
  Configuration vary(Configuration configuration, const Choice& choice) const;
  bool needs_hold(const OptionRow& row, const Options& options) const;

  std::string toolchain_;
  OptionConditions conditions_;
  std::vector<OptionRow> rows_;
  std::vector<OptionRow> withheld_;
  std::map<std::pair<std::string, std::string>, size_t> places_;
  std::set<std::string> required_;
  std::map<Options, std::optional<Scope>> combinations_;
};

// Whether it is one of the ten configurations that a user who knows GCC and Clang would try.
bool is_standard_recipe(const Configuration& configuration);

// The configuration without its refinements, as the network knows it: thin LTO counts as LTO.
Configuration outline_of(const Configuration& configuration);

}  // namespace autobuild
