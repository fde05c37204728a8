#include "datasets/measurements.hpp"

#include "support/text/text.hpp"

namespace autobuild {
namespace {

// In the order of TrialStatus.
constexpr std::array<std::string_view, 6> status_names{"ok",      "build-failed", "crashed",
                                                       "timeout", "wrong-output", "duplicate"};

}  // namespace

std::string_view name_of(TrialStatus status) { return status_names.at(static_cast<size_t>(status)); }

std::optional<TrialStatus> trial_status_named(std::string_view name) {
  for (size_t i = 0; i < status_names.size(); ++i) {
    if (status_names[i] == name) return static_cast<TrialStatus>(i);
  }
  return std::nullopt;
}

std::string ProgramRecord::family() const {
  return lowercase(!origin.family.empty() ? origin.family : !origin.suite.empty() ? origin.suite : program);
}

}  // namespace autobuild
