#include "lock/build_ledger.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include "compilers/wrapper/recipe.hpp"
#include "project/build/build_system.hpp"
#include "project/workspace/workspace.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

constexpr long nanoseconds_per_second = 1'000'000'000;
constexpr long long_ago = 2 * nanoseconds_per_second;  // build tools give 0 and 1 meanings of their own

void set_modified(const fs::path& file, long time) {
  const std::array<timespec, 2> times{
      {{0, UTIME_OMIT}, {time / nanoseconds_per_second, time % nanoseconds_per_second}}};
  utimensat(AT_FDCWD, file.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

// A ledger holds the recipe's identity, and then "TIME PATH" for each file. This returns the files that are
// unchanged since they were built. A file may also have the old time that we gave it, because another command
// is running or was killed.
std::map<fs::path, long> read_ledger(const Words& words) {
  std::map<fs::path, long> files;
  for (size_t at = 1; at < words.size(); ++at) {
    const fs::path file = words[at].substr(words[at].find(' ') + 1);
    const long time = std::strtol(words[at].c_str(), nullptr, 10);
    const long present = stamp_of(file).modified;
    if (present == time || present == long_ago) files.emplace(file, time);
  }
  return files;
}

// The CMake or Meson folder that holds a file, or else the project.
fs::path build_folder_of(const fs::path& file, const fs::path& root) {
  fs::path outermost = root;
  for (fs::path folder = file.parent_path(); folder != root && folder != folder.parent_path();
       folder = folder.parent_path()) {
    if (is_configured_folder(folder)) outermost = folder;
  }
  return outermost;
}

bool is_projects_object(const std::string& path) {
  return path.ends_with(".o") && !contains(path, "CompilerId") && !contains(path, "meson-private");
}

// The object files in the project and in `places` that this recipe's ledger does not list.
std::set<fs::path> other_objects(std::set<fs::path> places, const fs::path& root,
                                 const std::map<fs::path, long>& ours) {
  places.insert({root, build_folder_of(fs::current_path() / "here", root)});
  std::set<fs::path> objects;
  for (const fs::path& place : places) {
    if (place != root && is_within(place, root)) continue;
    for (const auto& [path, stamp] : take_snapshot(place)) {
      if (is_projects_object(path) && !path.starts_with('.') && !ours.contains(place / path))
        objects.insert(place / path);
    }
  }
  return objects;
}

// The shims that a CMake folder was configured with, if any.
std::optional<fs::path> shims_of(const fs::path& folder) {
  static const Pattern launcher(R"(_LAUNCHER:\w+=(.*)/autobuild-launch\n)");
  return launcher.first_group(read_file(folder / "CMakeCache.txt"));
}

std::string configure_again(const fs::path& folder) {
  return fmt::format(
      "configure again with `autobuild exec -- cmake --fresh -B {}` and your options, then build",
      shell_quote(fs::proximate(folder)));
}

std::string stale_warning(const fs::path& folder, const std::set<fs::path>& files,
                          const std::string& remedy) {
  return fmt::format(
      "{} {} built another way ({}{}). {}", counted(files.size(), "file"), files.size() == 1 ? "was" : "were",
      printable(fs::proximate(*files.begin()).string()), files.size() > 1 ? ", ..." : "",
      !remedy.empty() ? remedy : fmt::format("Run `{}`, then this command again", clean_command(folder)));
}

// Warns if CMake chose its flags and libraries for another compiler than the one that the lock now names.
std::optional<std::string> other_compiler_warning(const fs::path& folder, const fs::path& shims) {
  const std::optional<fs::path> earlier =
      fs::exists(folder / "CMakeCache.txt") ? shims_of(folder) : std::nullopt;
  const auto compiler = [](const fs::path& bin) {
    std::error_code missing;
    return fs::canonical(bin.parent_path() / "real/cc", missing);
  };
  if (!earlier || compiler(*earlier) == compiler(shims)) return std::nullopt;
  return fmt::format("{} was configured for another compiler than the lock's; {}",
                     printable(fs::proximate(folder).string()), configure_again(folder));
}

}  // namespace

BuildLedger::BuildLedger(fs::path root, const std::string& identity)
    : root_(std::move(root)), identity_(identity) {
  for (const fs::path& ledger : list_folder(state_folder(root_))) {
    if (!ledger.filename().string().starts_with("built") || ledger.has_extension()) continue;
    const Words words = unpack_words(read_file(ledger));
    Times files = read_ledger(words);
    std::error_code not_ours;
    if (files.empty()) fs::remove(ledger, not_ours);
    (!words.empty() && words[0] == identity ? ours_ : outdated_).merge(files);
  }
  for (const auto& [product, time] : outdated_) make_outdated(product);
}

BuildLedger::~BuildLedger() {
  for (const auto& [file, times] : changed_) {
    if (stamp_of(file).modified == times.second) set_modified(file, times.first);
  }
}

void BuildLedger::set_time(const fs::path& file, long time) {
  const Stamp before = stamp_of(file);
  if (before.type != fs::file_type::regular || changed_.contains(file)) return;
  set_modified(file, time);
  changed_[file] = {outdated_.contains(file) ? outdated_.at(file) : before.modified, stamp_of(file).modified};
}

void BuildLedger::make_outdated(const fs::path& product) {
  set_time(product, long_ago);
  if (product.extension() != ".o") return;
  // With libtool, make looks at a.lo for .libs/a.o.
  const fs::path folder = product.parent_path();
  set_time((folder.filename() == ".libs" ? folder.parent_path() : folder) / product.stem().concat(".lo"),
           long_ago);
  // For Fortran, Ninja compares its own log and ignores the object's time. It does rebuild an object whose
  // preprocessed source is newer, so that source is touched.
  const auto present = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  set_time(folder / (product.stem().string() + "-pp" + product.stem().extension().string()), present);
}

std::set<fs::path> BuildLedger::still_outdated() const {
  std::set<fs::path> files;
  for (const auto& [file, time] : outdated_) {
    if (const long present = stamp_of(file).modified; present == long_ago || present == time)
      files.insert(file);
  }
  return files;
}

std::optional<std::string> BuildLedger::review_own_build() const {
  const std::set<fs::path> stale = still_outdated();
  if (stale.empty()) return std::nullopt;
  return stale_warning(build_folder_of(*stale.begin(), root_), stale, "");
}

std::optional<std::string> BuildLedger::review(const std::vector<BuildStep>& steps, const fs::path& shims) {
  std::erase_if(ours_, [](const auto& each) {
    return !is_among(stamp_of(each.first).modified, std::array{each.second, long_ago});
  });
  for (const BuildStep& step : steps) {
    if ((!step.probe || is_projects_object(step.output)) && !step.failed && fs::is_regular_file(step.output))
      ours_[step.output] = stamp_of(step.output).modified;
  }
  Words words{identity_};
  std::set<fs::path> active;
  for (const auto& [file, time] : ours_) {
    words.push_back(fmt::format("{} {}", time, file.string()));
    active.insert(build_folder_of(file, root_));
  }
  write_atomically(state_folder(root_) / ("built-" + identity_), pack_words(words));

  std::set<fs::path> others = other_objects(active, root_, ours_);
  others.merge(still_outdated());
  // Once we know which build folder this command used, the others (a debug build, for example) are ignored. A
  // command that compiled nothing may have been meant for any of them.
  std::map<fs::path, std::set<fs::path>> stale;
  for (const fs::path& file : others) {
    const fs::path folder = build_folder_of(file, root_);
    if (active.empty() || active.contains(folder) || (steps.empty() && outdated_.contains(file)))
      stale[folder].insert(file);
  }
  if (stale.empty()) {
    for (const BuildStep& step : steps) {
      if (step.source.empty() && !step.probe)
        return other_compiler_warning(build_folder_of(step.output, root_), shims);
    }
    if (!steps.empty() || !ours_.empty()) return std::nullopt;
    return fmt::format(
        "no compilation was seen, so nothing was built with the locked flags. If the build was up to date, "
        "run `{}` first",
        clean_command(build_folder_of(fs::current_path() / "here", root_)));
  }
  const auto& [folder, files] = *stale.begin();
  std::string remedy;
  if (fs::exists(folder / "CMakeCache.txt") && !shims_of(folder)) {
    remedy = fmt::format("CMake was run there without autobuild, and `{}` is not enough: {}",
                         clean_command(folder), configure_again(folder));
  } else if (fs::exists(folder / "meson-private") && active.empty()) {
    remedy =
        fmt::format("Clean and configure again with `autobuild exec -- meson setup --wipe {}`, then build",
                    shell_quote(fs::proximate(folder)));
  }
  return stale_warning(folder, files, remedy);
}

}  // namespace autobuild
