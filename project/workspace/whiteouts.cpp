#include "project/workspace/whiteouts.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>

#include <cstring>

#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr const char* opaque_attribute = "user.overlay.opaque";

}  // namespace

bool is_whiteout(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISCHR(status.st_mode) && status.st_rdev == 0;
}

void make_whiteout(const fs::path& path) {
  if (mknod(path.c_str(), S_IFCHR, 0) != 0)
    throw Failure("cannot make " + path.string() + ": " + std::strerror(errno));
}

bool is_opaque(const fs::path& folder) {
  char value = 0;
  return getxattr(folder.c_str(), opaque_attribute, &value, 1) == 1 && value == 'y';
}

void make_opaque(const fs::path& folder) { setxattr(folder.c_str(), opaque_attribute, "y", 1, 0); }

bool can_hold_whiteouts(const fs::path& folder) {
  make_opaque(folder);
  return is_opaque(folder) && mknod((folder / "whiteout").c_str(), S_IFCHR, 0) == 0;
}

}  // namespace autobuild
