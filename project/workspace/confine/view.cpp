#include "project/workspace/confine/view.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <fstream>
#include <set>

#include "project/workspace/confine/mount_table.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

// In a view, a link to the scratch folder of the project's overlay.
constexpr const char* view_marker = "scratch";

bool write_setting(const char* file, const std::string& text) {
  return (std::ofstream(file) << text << std::flush).good();
}

// Says whether that took a user namespace, in which the user stays the same user.
bool enter_namespace() {
  const std::string user = std::to_string(geteuid());
  const std::string group = std::to_string(getegid());
  const bool privileged = unshare(CLONE_NEWNS) == 0;
  require_call(privileged || (unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
                              write_setting("/proc/self/setgroups", "deny") &&
                              write_setting("/proc/self/uid_map", user + " " + user + " 1") &&
                              write_setting("/proc/self/gid_map", group + " " + group + " 1")),
               "make a mount namespace");
  // A file system that is mounted later must not arrive here, where it would be writable.
  require_call(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0, "mount in a namespace");
  return !privileged;
}

// A name that still leads to the path once it has been mounted over, and that needs no quoting in a mount's
// options. It is empty if the path is gone, as another program's socket or folder may be at any moment.
fs::path lasting_name_if_any(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_PATH | O_CLOEXEC);
  return descriptor >= 0 ? "/proc/self/fd/" + std::to_string(descriptor) : "";
}

fs::path lasting_name(const fs::path& path) {
  fs::path name = lasting_name_if_any(path);
  require_call(!name.empty(), "open " + path.string());
  return name;
}

bool bind_mount(const fs::path& from, const fs::path& to) {
  return mount(from.c_str(), to.c_str(), nullptr, MS_BIND | MS_REC, nullptr) == 0;
}

// The paths of the sockets that servers listen on. A socket cannot be reached through an overlay, so each is
// mounted again.
std::set<fs::path> listening_sockets() {
  std::set<fs::path> sockets;
  std::ifstream table("/proc/net/unix");
  for (std::string line; std::getline(table, line);) {
    if (const size_t path = line.find(" /"); path != std::string::npos) sockets.insert(line.substr(path + 1));
  }
  return sockets;
}

class ViewBuilder {
 public:
  ViewBuilder(const Request& request, OutsideFiles& outside)
      : request_(request), policy_(request.policy), outside_(outside) {}

  void build() {
    const std::vector<fs::path> writable = request_.writable();
    for (const fs::path& path : writable) require_call(bind_mount(path, path), "mount " + path.string());
    protect_all_but(writable);
    require_call(mount("autobuild", policy_.mounts().c_str(), "tmpfs", 0, "mode=0700") == 0, "mount a tmpfs");
    memory_ = lasting_name(policy_.mounts());
    const fs::path original = lasting_name(policy_.project);
    const fs::path tree = lasting_name(request_.tree());
    const fs::path scratch = make_scratch();
    const Mounts inputs = input_mounts();
    Mounts exceptions;
    for (const fs::path& path : writable) exceptions.emplace_back(lasting_name(path), path);
    const Mounts sockets = socket_mounts();

    std::vector<fs::path> layered = policy_.layered;
    std::erase_if(layered, [](const fs::path& folder) { return access(folder.c_str(), X_OK) != 0; });
    for (const fs::path& folder : layered) {
      fs::create_directories(in_layer(memory_ / "uppers", folder));
      outside_.load(folder, in_layer(memory_ / "uppers", folder));
    }

    // Where no overlay can be made, the folder stays read-only.
    for (const fs::path& folder : layered) cover(folder, folder, in_layer(memory_ / "uppers", folder));
    if (policy_.method == ConfinementMethod::overlay) {
      require_call(mount_overlay(original, tree, scratch, policy_.project, ",userxattr,volatile"),
                   "mount an overlay on the project");
    } else {
      require_call(bind_mount(tree, policy_.project), "mount the copy on the project");
    }
    for (const auto& [from, to] : exceptions) require_call(bind_mount(from, to), "mount " + to.string());
    show_original(original);
    // A build may have removed one of these, and a server may have ended.
    for (const Mounts& list : {inputs, sockets}) {
      for (const auto& [from, to] : list) bind_mount(from, to);
    }
  }

 private:
  using Mounts = std::vector<std::pair<fs::path, fs::path>>;  // what to mount, and where

  void protect_all_but(const std::vector<fs::path>& writable) const {
    // Of the mounts on one folder, only the last can be reached.
    std::map<fs::path, Mount> visible;
    for (const Mount& each : mounts_) visible[each.folder] = each;
    for (const auto& [folder, each] : visible) {
      const auto holds_it = [&, &folder = folder](const fs::path& path) { return is_within(folder, path); };
      if (belongs_to_kernel(folder) || folder == "/dev/shm" || each.type == "autofs" ||
          (each.flags & MS_RDONLY) != 0 || std::ranges::any_of(writable, holds_it))
        continue;
      const unsigned long flags = MS_BIND | MS_REMOUNT | MS_RDONLY | each.flags;
      // A mount that we cannot reach, the command cannot reach either.
      require_call(mount(nullptr, folder.c_str(), nullptr, flags, nullptr) == 0 || errno != EPERM,
                   "make " + folder.string() + " read-only");
    }
  }

  fs::path make_scratch() const {
    std::string scratch = policy_.workspace / "overlay-XXXXXX";
    require_call(mkdtemp(scratch.data()) != nullptr, "make " + scratch);
    fs::create_symlink(scratch, memory_ / view_marker);
    return lasting_name(scratch);
  }

  // An overlay copies a file when it is opened for writing, as Fortran opens every input.
  Mounts input_mounts() const {
    Mounts mounts;
    for (const fs::path& path : policy_.read_only) {
      const bool is_linked = policy_.method == ConfinementMethod::bind && is_within(path, policy_.project);
      if (!fs::exists(path)) continue;
      mounts.emplace_back(lasting_name(path),
                          is_linked ? policy_.original() / path.lexically_relative(policy_.project) : path);
    }
    if (request_.role == "build" || !fs::exists(policy_.opened_inputs())) return mounts;
    for (const fs::directory_entry& copy : fs::recursive_directory_iterator(policy_.opened_inputs())) {
      const fs::path path = "/" / copy.path().lexically_relative(policy_.opened_inputs());
      if (!copy.is_regular_file() || fs::is_regular_file(fs::symlink_status(in_layer(request_.layer, path))))
        continue;
      mounts.emplace_back(lasting_name(copy), path);
    }
    return mounts;
  }

  Mounts socket_mounts() const {
    Mounts mounts;
    for (const fs::path& socket : listening_sockets()) {
      const auto covers_it = [&](const fs::path& folder) { return is_within(socket, folder); };
      std::error_code unreachable;
      if ((covers_it(policy_.project) || std::ranges::any_of(policy_.layered, covers_it)) &&
          fs::is_socket(socket, unreachable))
        mounts.emplace_back(lasting_name_if_any(socket), socket);
    }
    return mounts;
  }

  static bool mount_overlay(const fs::path& lower, const fs::path& upper, const fs::path& work,
                            const fs::path& folder, const std::string& more) {
    const std::string options = "lowerdir=" + lower.string() + ",upperdir=" + upper.string() +
                                ",workdir=" + work.string() + ",index=off" + more;
    return mount("autobuild", folder.c_str(), "overlay", 0, options.c_str()) == 0;
  }

  // Shows `lower` at `folder`, with its changes in memory.
  bool cover(const fs::path& lower, const fs::path& folder, const fs::path& upper) {
    const fs::path lasting = lasting_name_if_any(lower);
    if (lasting.empty()) return false;
    const fs::path work = memory_ / ("work-" + std::to_string(++overlays_));
    fs::create_directory(work);
    fs::create_directories(upper);
    fs::permissions(upper, fs::status(lasting).permissions() | fs::perms::owner_all);
    return mount_overlay(lasting, lasting_name(upper), work, folder, is_unprivileged_ ? ",userxattr" : "");
  }

  void show_original(const fs::path& original) {
    fs::create_directory(policy_.original());
    const bool can_cover =
        policy_.method == ConfinementMethod::bind && !has_mount_below(mounts_, policy_.project);
    if (can_cover && cover(original, policy_.original(), memory_ / "original-upper")) return;
    require_call(bind_mount(original, policy_.original()), "mount the project");
  }

  const Request& request_;
  const ConfinementPolicy& policy_;
  OutsideFiles& outside_;
  bool is_unprivileged_ = enter_namespace();
  std::vector<Mount> mounts_ = read_mount_table();
  fs::path memory_;
  int overlays_ = 0;
};

}  // namespace

bool has_view(const ConfinementPolicy& policy, const std::string& process) {
  std::error_code ignored;
  return fs::is_symlink(in_layer("/proc/" + process + "/root", policy.mounts() / view_marker), ignored);
}

void enter_new_view(const Request& request, OutsideFiles& outside) { ViewBuilder(request, outside).build(); }

bool join_view(const std::string& process) {
  const int user = open(("/proc/" + process + "/ns/user").c_str(), O_RDONLY | O_CLOEXEC);
  const int mounts = open(("/proc/" + process + "/ns/mnt").c_str(), O_RDONLY | O_CLOEXEC);
  // Root's views have no user namespace of their own, and entering the one that we are in is an error.
  setns(user, CLONE_NEWUSER);
  return setns(mounts, CLONE_NEWNS) == 0;
}

void close_view(const Request& request, const OutsideFiles& outside) {
  outside.save(request.policy.mounts() / "uppers");
  std::error_code ignored;
  fs::remove_all(fs::read_symlink(request.policy.mounts() / view_marker), ignored);
}

}  // namespace autobuild
