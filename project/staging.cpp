#include "project/staging.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "compilers/wrapper/command_line.hpp"
#include "project/build_system.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"

namespace autobuild {
namespace {

constexpr uintmax_t largest_script = 4 << 20;

class Stager {
 public:
  Stager(const Relocation& relocation, const fs::path& destination, const Words& data,
         const std::vector<fs::path>& left_out)
      : relocation_(relocation),
        root_(relocation.root()),
        destination_(destination),
        data_(data),
        left_out_(left_out) {}

  // `from` has no links in it. `place` is where it goes, relative to the top of the copy.
  void folder(const fs::path& from, const fs::path& place) {
    fs::create_directories(destination_ / place);
    const bool configured = is_configured_folder(from);
    const bool generated_makefiles = configured || fs::exists(from / "cmake_install.cmake");
    open_folders_.push_back(from);
    for (const fs::path& entry : list_folder(from)) {
      throw_if_interrupted();
      const std::string name = entry.filename();
      if (matches_any(name, ".autobuild autobuild.profiles config.cache") || is_among(entry, left_out_))
        continue;
      if (generated_makefiles && is_generated_state(entry)) continue;
      const fs::path target = (place / name).lexically_normal();
      if (is_among(target.string(), data_)) {
        fs::create_symlink(entry, destination_ / target);
      } else if (name == ".git") {
        repository(entry, destination_ / target);
      } else {
        any(entry, target);
      }
    }
    open_folders_.pop_back();
  }

 private:
  void any(const fs::path& from, const fs::path& place) {
    const fs::file_status status = fs::symlink_status(from);
    if (fs::is_symlink(status)) link(from, place);
    if (fs::is_directory(status)) folder(from, place);
    if (fs::is_regular_file(status)) file(from, destination_ / place);
  }

  void file(const fs::path& from, const fs::path& to) const {
    if (access(from.c_str(), R_OK) != 0) return;  // Nor could the user's own build read it.
    const std::string text = fs::file_size(from) <= largest_script ? read_file(from) : std::string(1, '\0');
    if (text.find('\0') == std::string::npos) {
      write_file(to, relocation_.apply(text, from));
    } else {
      fs::copy_file(from, to);
    }
    fs::permissions(to, fs::status(from).permissions());
    // Sources become newer than any old object. The rest keep their order, or Autotools would regenerate
    // itself.
    const fs::file_time_type time = fs::last_write_time(from);
    fs::last_write_time(to, language_of_file(from.string()) ? now_
                            : time < now_                   ? time
                                                            : now_ - std::chrono::seconds(1));
  }

  void link(const fs::path& from, const fs::path& place) {
    std::error_code error;
    const fs::path written = from.parent_path() / fs::read_symlink(from);
    const fs::path target = fs::weakly_canonical(written, error);
    const fs::path to = destination_ / place;
    if (error) return;  // a loop of links
    if (is_within(target, root_)) {
      // One step at a time where we can, as the build may replace the middle of libz.so -> libz.so.1 -> ...
      const fs::path step = fs::weakly_canonical(written.parent_path()) / written.filename();
      const fs::path inside = (is_within(step.lexically_normal(), root_) ? step.lexically_normal() : target)
                                  .lexically_relative(root_);
      return fs::create_symlink(("/" / inside).lexically_relative("/" / place.parent_path()), to);
    }
    if (std::ranges::any_of(open_folders_, [&](const fs::path& open) { return is_within(open, target); })) {
      throw UsageError(
          fmt::format("{} is a link to {}, which leads back into the project and cannot be redirected; "
                      "if it is only read, list it under \"data\" in autobuild.json",
                      from.string(), target.string()));
    }
    // What a link leads to is the user's too. It is copied, unless we cannot or would not write there.
    const bool system = matches_any(target.string(), "/usr/* /opt/* /lib/* /etc/* /dev/* /proc/* /sys/*");
    if (system || access(target.c_str(), W_OK) != 0) return fs::create_symlink(target, to);
    any(target, place);
  }

  // Enough for a build to ask `git describe`, with the objects borrowed rather than copied.
  static void repository(const fs::path& from, const fs::path& to) {
    if (!fs::is_directory(from / "objects")) return;
    write_file(to / "objects/info/alternates", (from / "objects").string() + "\n");
    for (const char* name : {"HEAD", "refs", "packed-refs", "index", "shallow"}) {
      if (fs::exists(from / name)) copy_exactly(from / name, to / name);
    }
  }

  const Relocation& relocation_;
  const fs::path& root_;
  const fs::path& destination_;
  const Words& data_;
  const std::vector<fs::path>& left_out_;
  std::vector<fs::path> open_folders_;
  fs::file_time_type now_ = fs::file_time_type::clock::now();
};

}  // namespace

void stage_tree(const Relocation& relocation, const fs::path& destination, const Words& data,
                const std::vector<fs::path>& left_out) {
  for (const std::string& path : data) {
    if (!fs::exists(relocation.root() / path)) {
      throw UsageError(
          fmt::format("autobuild.json: \"data\" names {}, which does not exist", printable(path)));
    }
  }
  Stager(relocation, destination, data, left_out).folder(relocation.root(), "");
}

void copy_exactly(const fs::path& from, const fs::path& to) {
  throw_if_interrupted();
  const fs::file_status status = fs::symlink_status(from);
  if (fs::is_symlink(status)) return fs::copy_symlink(from, to);
  if (fs::is_directory(status)) {
    fs::create_directories(to);
    for (const fs::directory_entry& entry : fs::directory_iterator(from))
      copy_exactly(entry, to / entry.path().filename());
  } else if (fs::is_regular_file(status)) {
    fs::copy_file(from, to);
  } else {
    return;
  }
  fs::last_write_time(to, fs::last_write_time(from));
}

}  // namespace autobuild
