#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "support/files/paths.hpp"

struct XXH3_state_s;

namespace autobuild {

// A 64-bit content hash, as 16 hexadecimal digits.
class Hasher {
 public:
  Hasher();
  Hasher& add(std::string_view bytes);
  // Keeps the boundary: fields "ab", "c" differ from "a", "bc".
  Hasher& add_field(std::string_view text);
  // Streams the file, or `size` bytes of it from `offset`.
  Hasher& add_file(const fs::path& file, uintmax_t offset = 0, uintmax_t size = UINTMAX_MAX);
  std::string digest() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

inline std::string hash_of(std::string_view bytes) { return Hasher().add(bytes).digest(); }

}  // namespace autobuild
