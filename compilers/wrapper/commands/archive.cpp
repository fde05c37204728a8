#include "compilers/wrapper/commands/archive.hpp"

#include <fstream>

#include "support/text/text.hpp"

namespace autobuild {

std::string read_bytes(const fs::path& file, uint64_t offset, uint64_t size) {
  std::error_code unreadable;
  const uint64_t whole = fs::file_size(file, unreadable);
  if (unreadable || offset > whole) return "";
  std::string bytes(std::min(size, whole - offset), '\0');
  std::ifstream(file, std::ios::binary)
      .seekg(static_cast<std::streamoff>(offset))
      .read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

// An archive starts with eight bytes that tell its kind. Each member then has a header of 60 bytes, with its
// name in the first 16 and its size from byte 48 on. The member "/" is the symbol index, and "//" holds the
// long names. A member called "/12" has the name at offset 12 of that table.
std::vector<ObjectPlace> archive_members(const fs::path& archive) {
  const std::string kind = read_bytes(archive, 0, 8);
  const bool thin = kind == "!<thin>\n";
  if (!thin && kind != "!<arch>\n") return {};
  const uint64_t whole = fs::file_size(archive);
  std::vector<ObjectPlace> members;
  std::string long_names;
  for (uint64_t at = 8; at + 60 <= whole;) {
    const std::string header = read_bytes(archive, at, 60);
    const uint64_t size = std::strtoull(header.substr(48, 10).c_str(), nullptr, 10);
    std::string name(trim(header.substr(0, 16)));
    const bool is_table = matches_any(name, "/ // /SYM64/");
    const bool is_inside = is_table || !thin;
    at += 60;
    if (is_inside && size > whole - at) break;
    if (name == "//") long_names = read_bytes(archive, at, size);
    if (!is_table && name.starts_with('/')) {
      const size_t start = std::min<size_t>(std::strtoull(&name[1], nullptr, 10), long_names.size());
      name = long_names.substr(start, long_names.find("/\n", start) - start);
    }
    if (name.ends_with('/')) name.pop_back();
    if (!is_table) {
      members.push_back(
          {fs::path(name).filename(), thin ? archive.parent_path() / name : archive, thin ? 0 : at, size});
    }
    if (is_inside) at += size + size % 2;
  }
  return members;
}

}  // namespace autobuild
