#pragma once

#include <utility>
#include <vector>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace autobuild {

// Turns absolute paths that lead into the user's tree into paths of its copy.
class Relocation {
 public:
  Relocation(const fs::path& root, const fs::path& copy);

  // `origin` names the text in the UsageError that is thrown if the copy's path cannot stand in it.
  std::string apply(const std::string& text, const std::string& origin) const;

  const fs::path& root() const { return root_; }

 private:
  bool stands_alone(const std::string& text, size_t at, size_t size) const;
  fs::path root_;
  std::vector<std::pair<std::string, std::string>> spellings_;
  bool needs_more_quoting_;
};

}  // namespace autobuild
