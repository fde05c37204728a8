#include "support/files/locations.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/process/environment.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

fs::path xdg_folder(const std::string& name, const fs::path& below_home) {
  fs::path base = variable(name);
  if (!base.is_absolute()) {
    if (variable("HOME").empty()) throw UsageError("neither " + name + " nor HOME is set");
    base = variable("HOME") / below_home;
  }
  return fs::weakly_canonical(base / "autobuild");
}

const fs::path& installation() {
  static const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  // A companion lies one folder deeper than the main program.
  static const fs::path prefix = folder.filename() == "libexec" ? folder.parent_path() : folder;
  return prefix;
}

}  // namespace

fs::path cache_home() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }

fs::path data_home() { return xdg_folder("XDG_DATA_HOME", ".local/share"); }

fs::path companion(const std::string& name) { return installation() / "libexec/autobuild" / name; }

fs::path shipped(const std::string& name) { return installation() / "share/autobuild" / name; }

bool is_executable(const fs::path& file) {
  return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file);
}

std::vector<fs::path> search_folders(const std::string& search_path) {
  std::vector<fs::path> folders;
  for (const std::string& folder : split(search_path, ":")) folders.push_back(fs::absolute(folder));
  return folders;
}

std::optional<fs::path> find_program(const std::string& name) {
  for (const fs::path& folder : search_folders(variable("PATH"))) {
    if (is_executable(folder / name)) return folder / name;
  }
  return std::nullopt;
}

}  // namespace autobuild
