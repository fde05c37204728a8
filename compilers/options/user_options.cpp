#include "compilers/options/user_options.hpp"

namespace autobuild {
namespace {

// What a flag sets, without the value.
std::string subject_of(const std::string& flag) {
  if (flag.starts_with("-O")) return "-O";
  if (matches_any(flag, "-D* -U*")) return "-D" + flag.substr(2, flag.find('=') - 2);
  const std::string stem = flag.substr(0, flag.rfind('='));
  return matches_any(stem, "-fno-* -mno-*") ? stem.substr(0, 2) + stem.substr(5) : stem;
}

}  // namespace

OptionRow user_row(const std::string& flags) {
  Words subjects;
  Words replaces;
  Words spelled;
  for (const std::string& flag : split(flags)) {
    // Our flags come before the objects, where the linker would otherwise drop a library as not needed.
    spelled.push_back(flag.starts_with("-l") ? "-Wl,--push-state,--no-as-needed," + flag + ",--pop-state"
                                             : flag);
    const std::string subject = subjects.emplace_back(subject_of(flag));
    if (!matches_any(subject, "-D* -f* -m* --param=*") || subject == "-mllvm") continue;
    const std::string opposite = subject.starts_with("-D") ? "-U" + subject.substr(2)
                                                           : subject.substr(0, 2) + "no-" + subject.substr(2);
    append(replaces, {subject, subject + "=*", opposite});
  }
  const std::string text = join(spelled);
  // The user has a reason to ask, so these are tried early.
  return {.option = std::string(user_option) + join(subjects),
          .value = flags,
          .effects = {Effect::chosen},
          .flags = {.all = text, .ifx = text, .nvhpc = text},
          .prior = {0.05, 0.15},
          .replaces = join(replaces),
          .group = "yours",
          .scope = Scope::project};
}

}  // namespace autobuild
