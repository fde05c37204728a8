#include "tuner/own_build.hpp"

namespace autobuild {

BuildOrder own_build(Session& session, const std::string& slot, const Values& values, Seconds timeout) {
  BuildOrder order{.slot = slot, .log = session.log(slot), .timeout = timeout, .values = values};
  if (const Words always = resolve(session.settings(), values).always_flags; !always.empty()) {
    for (const Language language : all_languages) order.recipe.flags.compile[language] = always;
  }
  fs::remove(order.log);
  return order;
}

std::string own_build_key(const Settings& settings, const Values& values) {
  const Settings resolved = resolve(settings, values);
  return build_key(resolved) + (is_foreign(settings, values) ? "f" : "") + pack_words(resolved.always_flags);
}

}  // namespace autobuild
