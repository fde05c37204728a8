#include "tuner/space/flag_settings.hpp"

#include <fmt/core.h>

#include "compilers/options/user_options.hpp"
#include "compilers/toolchains/probing.hpp"
#include "support/error.hpp"
#include "support/text/spelling.hpp"

namespace autobuild {
namespace {

void require_accepted(const SearchSpace& search_space, const std::string& flags, const char* key) {
  const OptionRow row = user_row(flags);
  for (auto [name, supported] : search_space.usable) {
    probe(supported, {row});
    if (supported.offers(row)) return;
  }
  throw UsageError(
      fmt::format(R"(autobuild.json: no compiler accepts "{}", which is in "{}")", printable(flags), key));
}

// Whether a flag can be probed by itself. Other flags may need the project's files, a link, or the flag
// before them.
bool stands_alone(const std::string& flag, const std::string& before) {
  return matches_any(flag, "-f* -m*") && !matches_any(flag, "-mllvm -fuse-ld=* -fprofile-* -fplugin* */*") &&
         !matches_any(before, "-mllvm -X*");
}

bool rules_out_something(const std::string& unwanted, const SearchSpace& search_space,
                         const Settings& settings) {
  std::vector<OptionRow> rows(option_table().begin(), option_table().end());
  for (const std::string& flags : settings.tried_flags) rows.push_back(user_row(flags));
  return std::ranges::any_of(search_space.usable, [&](const auto& each) {
    return std::ranges::any_of(
        rows, [&](const OptionRow& row) { return is_forbidden(row, each.second, {unwanted}); });
  });
}

void check_allowed(const std::string& allowed, const SearchSpace& search_space, Observer& observer) {
  bool is_known = false;
  Words names;
  for (const auto& [toolchain, supported] : search_space.usable) {
    for (const OptionRow& row : option_table()) {
      names.push_back(describe(Choice{row.option, row.value, ""}));
      if (!is_allowed(row, supported, {allowed})) continue;
      if (search_space.spaces.at(toolchain).row({row.option, row.value, ""}) != nullptr) return;
      is_known = true;
    }
  }
  if (!is_known) {
    throw UsageError(
        fmt::format(R"(autobuild.json: "{}" in "flags.allow" names no option; did you mean "{}"?)",
                    printable(allowed), nearest_word(allowed, names)));
  }
  observer.note(fmt::format(
      R"("{}" in "flags.allow" is not tried: this program could not gain by it, or this machine lacks it)",
      printable(allowed)));
}

}  // namespace

void check_flag_settings(const Settings& settings, const SearchSpace& search_space, Observer& observer) {
  for (const std::string& flags : settings.tried_flags) require_accepted(search_space, flags, "flags.try");
  for (const std::string& allowed : settings.allowed_flags) check_allowed(allowed, search_space, observer);
  std::string before;
  const Words always = resolve(settings, {}).always_flags;
  for (const std::string& flag : always) {
    if (flag != "-mllvm" && is_among(flag, settings.never_flags))
      throw UsageError(fmt::format(R"(autobuild.json: "{}" is in both "flags.always" and "flags.never")",
                                   printable(flag)));
    if (stands_alone(flag, before)) require_accepted(search_space, flag, "flags.always");
    before = flag;
  }
  for (const std::string& unwanted : settings.never_flags) {
    if (unwanted != "-mllvm" && !rules_out_something(unwanted, search_space, settings))
      observer.note(fmt::format(R"("{}" in "flags.never" names nothing that would be tried; see --dry-run)",
                                printable(unwanted)));
  }
}

}  // namespace autobuild
