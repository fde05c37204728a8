#pragma once

#include "lock/locked_builds.hpp"
#include "measure/prepare.hpp"

namespace autobuild {

// The builds of a plan's variants: each with the project's own flags, and with the lock's if it has some for
// it.
class VariantBuilds {
 public:
  // Throws Failure if the first variant does not build with the project's own flags.
  VariantBuilds(const PreparedProject& project, const std::vector<Values>& variants, const Budget& budget,
                Observer& observer);

  // The build in use.
  const Subject& of(size_t variant) const {
    return is_tuned(variant) ? tuned_.at(variant).subject : own_[variant];
  }
  const Subject& own(size_t variant) const { return own_[variant]; }
  bool is_tuned(size_t variant) const { return tuned_.contains(variant); }
  // Empty for the own build.
  std::string configuration_of(size_t variant) const {
    return is_tuned(variant) ? tuned_.at(variant).configuration : "";
  }

  // What tuned_build_key gives for each variant that has the lock's flags.
  Words tuned_keys() const;

  // Goes back to the variant's own build. Returns false if that is in use already.
  bool give_up_tuned(size_t variant, const std::string& reason);
  const std::vector<Values>& untuned() const { return untuned_; }

  // Why a variant has no build at all.
  const std::map<size_t, std::string>& failures() const { return failures_; }

 private:
  struct Tuned {
    Subject subject;
    std::string configuration;
    std::string key;
  };

  Observer& observer_;
  LockedBuilds locked_;
  std::vector<Subject> own_;
  std::map<size_t, Tuned> tuned_;
  std::vector<Values> untuned_;
  std::map<size_t, std::string> failures_;
};

}  // namespace autobuild
