#pragma once

#include <cstdlib>
#include <map>
#include <string>

namespace autobuild {

// Variables to set on top of this process's own.
using Environment = std::map<std::string, std::string>;

// What a child would see as `name`. Empty when it is not set.
inline std::string variable(const std::string& name, const Environment& overrides = {}) {
  if (const auto found = overrides.find(name); found != overrides.end()) return found->second;
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

}  // namespace autobuild
