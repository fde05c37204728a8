#include "measure/baseline/own_build.hpp"

namespace autobuild {

BuildOrder own_build(const Settings& settings, const Workspace& workspace, const std::string& slot,
                     const Values& values, Seconds timeout) {
  BuildOrder order{.slot = slot, .log = workspace.log(slot), .timeout = timeout, .values = values};
  const Settings resolved = resolve(settings, values);
  for (const std::string& flag : resolved.always_flags) {
    for (const Language language : all_languages) {
      Words& flags = order.recipe.flags.compile[language];
      // The project may define the macro too.
      if (flag.starts_with("-D") && flag.size() > 2)
        flags.push_back("-U" + flag.substr(2, flag.find('=') - 2));
      flags.push_back(flag);
    }
  }
  fs::remove(order.log);
  return order;
}

std::string own_build_key(const Settings& settings, const Values& values) {
  const Settings resolved = resolve(settings, values);
  return build_key(resolved) + (is_foreign(settings, values) ? "f" : "") + pack_words(resolved.always_flags);
}

}  // namespace autobuild
