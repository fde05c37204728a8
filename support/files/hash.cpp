#include "support/files/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <fstream>

#include "support/error.hpp"

namespace autobuild {

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) { XXH3_64bits_reset(state_.get()); }

Hasher& Hasher::add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

Hasher& Hasher::add_field(std::string_view text) {
  return add(std::to_string(text.size())).add(":").add(text);
}

Hasher& Hasher::add_file(const fs::path& file, uintmax_t offset, uintmax_t size) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw Failure("cannot read " + file.string());
  stream.seekg(static_cast<std::streamoff>(offset));
  std::array<char, 65536> block;
  while (stream && size > 0) {
    stream.read(block.data(), static_cast<std::streamsize>(std::min<uintmax_t>(block.size(), size)));
    add({block.data(), static_cast<size_t>(stream.gcount())});
    size -= stream.gcount();
  }
  return *this;
}

std::string Hasher::digest() const { return fmt::format("{:016x}", XXH3_64bits_digest(state_.get())); }

}  // namespace autobuild
