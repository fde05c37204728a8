#include "project/workspace/confine/policy.hpp"

#include <fstream>

#include "support/error.hpp"

namespace autobuild {

// Each path ends in a zero byte, and each list in an empty path.
std::string pack(const ConfinementPolicy& policy) {
  std::string text = std::to_string(static_cast<int>(policy.method)) + '\0';
  for (const fs::path& path : {policy.project, policy.workspace, policy.directory})
    text += path.string() + '\0';
  for (const auto* list : {&policy.layered, &policy.caches, &policy.read_only, &policy.writable}) {
    for (const fs::path& path : *list) text += path.string() + '\0';
    text += '\0';
  }
  return text;
}

ConfinementPolicy read_policy(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  const auto next = [&] {
    std::string word;
    if (!std::getline(stream, word, '\0'))
      throw Failure("cannot read " + file.string() + ". Is the workspace on a shared file system?");
    return word;
  };
  ConfinementPolicy policy{static_cast<ConfinementMethod>(std::stoi(next())), next(), next(), next()};
  for (auto* list : {&policy.layered, &policy.caches, &policy.read_only, &policy.writable}) {
    for (std::string path = next(); !path.empty(); path = next()) list->emplace_back(path);
  }
  return policy;
}

}  // namespace autobuild
