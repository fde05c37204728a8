#include "tuner/collect/failure_cause.hpp"

#include "support/text/pattern.hpp"

namespace autobuild {

std::string_view cause_of(const Trial& failed) {
  struct Cause {
    TrialStatus status;
    Pattern sign;
    std::string_view name;
  };
  using enum TrialStatus;
  // The first that fits is taken.
  static const std::vector<Cause> causes{
      {build_failed, Pattern(" is dropped, as "), "toolchain-cannot-build"},
      {build_failed, Pattern("^the (profile's training run|run left no profile)"), "training-failed"},
      {build_failed, Pattern("which your own build has$|as your own build does"), "binary-lacks-a-property"},
      {build_failed, Pattern("timed out after"), "build-timed-out"},
      {build_failed, Pattern("internal compiler error|frontend command failed|LLVM ERROR"),
       "compiler-crashed"},
      {build_failed, Pattern(R"(undefined (reference|symbol)|linker command|\bld(\.\w+)?: )"), "link-error"},
      {build_failed, Pattern(""), "build-error"},
      {crashed, Pattern("Illegal instruction"), "illegal-instruction"},
      {crashed, Pattern("Segmentation fault|Bus error"), "invalid-address"},
      {crashed, Pattern("killed by a signal"), "other-signal"},
      {crashed, Pattern(""), "exit-status"},
      {timeout, Pattern(""), "too-slow"}};
  for (const auto& [status, sign, name] : causes) {
    if (status == failed.status && sign.found_in(failed.reason)) return name;
  }
  return failed.tolerance_needed ? "numbers-differ" : "output-differs";
}

}  // namespace autobuild
