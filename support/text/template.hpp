#pragma once

#include <map>
#include <string>
#include <string_view>

namespace autobuild {

// Replaces each @NAME@ that `values` has. The inserted text is not searched for further names.
inline std::string fill(std::string_view text, const std::map<std::string, std::string>& values) {
  std::string result;
  for (size_t start = text.find('@'); start != std::string_view::npos; start = text.find('@')) {
    const size_t end = text.find('@', start + 1);
    if (end == std::string_view::npos) break;
    const auto value = values.find(std::string(text.substr(start + 1, end - start - 1)));
    const bool known = value != values.end();
    result += text.substr(0, known ? start : end);
    if (known) result += value->second;
    text.remove_prefix(known ? end + 1 : end);
  }
  return result += text;
}

}  // namespace autobuild
