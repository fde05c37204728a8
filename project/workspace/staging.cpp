#include "project/workspace/staging.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "compilers/wrapper/commands/command_line.hpp"
#include "project/build/build_system.hpp"
#include "project/workspace/whiteouts.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/process/interrupt.hpp"

namespace autobuild {
namespace {

// A copy holds a link in place of a larger file.
constexpr uintmax_t largest_copy = 64U << 20U;
// Under an overlay, we read a few files besides the sources, such as the Makefile. So small ones are copied,
// from the top folder down, until they take this much space.
constexpr uintmax_t space_for_small_files = 4U << 20U;
constexpr uintmax_t small_file = 256U << 10U;
constexpr uintmax_t disk_block = 4096;
constexpr std::chrono::years age_of_old_objects(30);

bool is_compiled(const fs::path& file) { return language_of_file(file.string()).has_value(); }

class Stager {
 public:
  Stager(const ConfinementPolicy& policy, const fs::path& destination, const Words& data,
         const std::vector<fs::path>& ours)
      : policy_(policy), destination_(destination), data_(data), ours_(ours) {}

  // `place` is relative to the top of the project. Of a shared folder, nothing is copied.
  void folder(const fs::path& place, bool is_shared) {
    const fs::path from = place.empty() ? policy_.project : policy_.project / place;
    fs::create_directories(destination_ / place);
    if (from == policy_.workspace) return;
    const bool generated_makefiles = is_configured_folder(from) || fs::exists(from / "cmake_install.cmake");
    std::vector<fs::path> entries = list_folder(from);
    std::ranges::stable_partition(
        entries, [](const fs::path& entry) { return !fs::is_directory(fs::symlink_status(entry)); });
    for (const fs::path& entry : entries) {
      throw_if_interrupted();
      const fs::path target = place / entry.filename();
      if (entry.filename() == "config.cache" || (generated_makefiles && is_generated_state(entry))) {
        if (is_overlay()) make_whiteout(destination_ / target);
      } else {
        any(entry, target, is_shared);
      }
    }
  }

  std::vector<fs::path> inputs;

 private:
  bool is_overlay() const { return policy_.method == ConfinementMethod::overlay; }

  void any(const fs::path& from, const fs::path& place, bool is_shared) {
    const fs::file_status status = fs::symlink_status(from);
    const bool is_data = is_among(place.string(), data_);
    if (is_data) inputs.push_back(fs::canonical(from));
    is_shared = is_shared || is_data || is_among(from, ours_) ||
                (fs::is_directory(status) &&
                 matches_any(from.filename().string(), ".git .autobuild autobuild.profiles"));
    if (fs::is_symlink(status)) {
      link(from, place);
    } else if (fs::is_directory(status) && (!is_shared || is_within(policy_.workspace, from))) {
      folder(place, is_shared);
    } else if (is_shared) {
      share(place);
    } else if (fs::is_regular_file(status)) {
      file(from, place);
    }
  }

  void share(const fs::path& place) const {
    if (!is_overlay()) fs::create_symlink(policy_.original() / place, destination_ / place);
  }

  bool is_worth_copying(const fs::path& from, uintmax_t size) {
    if (is_compiled(from) || is_header(from) || from.extension() == ".o") return true;
    if (!is_overlay()) return size <= largest_copy;
    if (size > small_file || small_files_ + size > space_for_small_files) return false;
    small_files_ += std::max(size, disk_block);
    return true;
  }

  void file(const fs::path& from, const fs::path& place) {
    if (access(from.c_str(), R_OK) != 0) return;  // The user's own build could not read it either.
    const uintmax_t size = fs::file_size(from);
    if (size > largest_output) inputs.push_back(from);
    if (!is_worth_copying(from, size)) return share(place);
    fs::copy_file(from, destination_ / place);
    fs::last_write_time(destination_ / place, time_for(from));
  }

  // Sources are made newer than any old product, and objects older than any source. All other files keep
  // their order, or Autotools would regenerate its files.
  fs::file_time_type time_for(const fs::path& from) const {
    if (is_compiled(from)) return now_;
    if (from.extension() == ".o") return now_ - age_of_old_objects;
    return std::min(fs::last_write_time(from), now_ - std::chrono::seconds(1));
  }

  void link(const fs::path& from, const fs::path& place) {
    std::error_code error;
    const fs::path& root = policy_.project;
    const fs::path written = from.parent_path() / fs::read_symlink(from);
    const fs::path target = fs::weakly_canonical(written, error);
    const fs::path to = destination_ / place;
    if (error) return;  // a loop of links
    if (is_within(target, root)) {
      // A chain of links is kept step by step where possible, as the build may replace the middle of libz.so
      // -> libz.so.1 -> ...
      const fs::path step =
          (fs::weakly_canonical(written.parent_path()) / written.filename()).lexically_normal();
      const fs::path inside = (is_within(step, root) ? step : target).lexically_relative(root);
      return fs::create_symlink(("/" / inside).lexically_relative("/" / place.parent_path()), to);
    }
    const bool is_file = fs::is_regular_file(target, error);
    if (is_file && is_compiled(from)) return file(from, place);
    if (is_file && fs::file_size(target) > largest_output) inputs.push_back(target);
    fs::create_symlink(target, to);
  }

  const ConfinementPolicy& policy_;
  const fs::path& destination_;
  const Words& data_;
  const std::vector<fs::path>& ours_;
  uintmax_t small_files_ = 0;
  fs::file_time_type now_ = fs::file_time_type::clock::now();
};

}  // namespace

std::vector<fs::path> stage_tree(const ConfinementPolicy& policy, const fs::path& destination,
                                 const Words& data, const std::vector<fs::path>& ours) {
  for (const std::string& path : data) {
    if (!fs::exists(policy.project / path)) {
      throw UsageError(
          fmt::format("autobuild.json: \"data\" names {}, which does not exist", printable(path)));
    }
  }
  Stager stager(policy, destination, data, ours);
  stager.folder("", false);
  return stager.inputs;
}

void stage_as_old(const fs::path& product, const fs::path& layer) {
  const fs::path copy = in_layer(layer, product);
  fs::create_directories(copy.parent_path());
  fs::copy_file(product, copy);
  fs::last_write_time(copy, fs::file_time_type::clock::now() - age_of_old_objects);
}

void copy_exactly(const fs::path& from, const fs::path& to) {
  throw_if_interrupted();
  const fs::file_status status = fs::symlink_status(from);
  if (fs::is_symlink(status)) return fs::copy_symlink(from, to);
  if (fs::is_directory(status)) {
    fs::create_directories(to);
    if (is_opaque(from)) make_opaque(to);
    for (const fs::directory_entry& entry : fs::directory_iterator(from))
      copy_exactly(entry, to / entry.path().filename());
  } else if (fs::is_regular_file(status)) {
    fs::copy_file(from, to);
  } else {
    if (is_whiteout(from)) make_whiteout(to);
    return;
  }
  fs::last_write_time(to, fs::last_write_time(from));
}

bool is_header(const fs::path& file) {
  return matches_any(lowercase(file.extension().string()),
                     ".h .hh .hpp .hxx .inc .inl .ipp .tcc .tpp .fi .fh");
}

}  // namespace autobuild
