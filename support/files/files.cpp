#include "support/files/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "support/error.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    content.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

// Returns errno, or 0.
int write_whole(const fs::path& file, const std::function<bool(int)>& write, bool durable) {
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  int error = 0;
  if (!write(descriptor) || (durable && fsync(descriptor) != 0)) error = errno != 0 ? errno : EIO;
  if (close(descriptor) != 0 && error == 0) error = errno;
  return error;
}

// /dev/stdout and /dev/fd/3 lead to a regular file if the shell has redirected them, but must not be
// replaced.
bool is_stream(const fs::path& file) {
  return fs::exists(file) && (!fs::is_regular_file(file) || file.parent_path() == "/dev" ||
                              is_within(file, "/dev/fd") || is_within(file, "/proc"));
}

[[noreturn]] void cannot(const std::string& verb, const fs::path& file, int error) {
  throw Failure("cannot " + verb + " " + file.string() + ": " + std::strerror(error));
}

}  // namespace

std::string read_file(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) cannot("read", file, errno);
  std::ostringstream content;
  content << stream.rdbuf();
  return std::move(content).str();
}

void write_file(const fs::path& file, std::string_view content) {
  const auto write = [&](int descriptor) { return write_all(descriptor, content); };
  if (const int error = write_whole(file, write, false)) cannot("write", file, error);
}

void write_atomically(const fs::path& file, std::string_view content) {
  write_atomically(file, [&](int descriptor) { return write_all(descriptor, content); });
}

void write_atomically(const fs::path& file, const std::function<bool(int)>& write) {
  if (is_stream(file)) {
    if (const int error = write_whole(file, write, false)) cannot("write", file, error);
    return;
  }
  // The name is random, because process ids repeat between the nodes that share a file system.
  const fs::path draft = file.string() + "." + std::to_string(std::random_device()()) + ".tmp";
  int error = write_whole(draft, write, true);
  if (error == 0 && rename(draft.c_str(), file.c_str()) != 0) error = errno;
  if (error == 0) return;
  unlink(draft.c_str());
  cannot("write", file, error);
}

std::string tail_of(const fs::path& file, size_t lines) {
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  if (!stream) return "";
  std::string text(std::min<std::streamoff>(stream.tellg(), 16384), '\0');
  const auto size = static_cast<std::streamsize>(text.size());
  stream.seekg(-size, std::ios::end).read(text.data(), size);
  const Words all = split(text, "\n");
  Words kept;
  for (size_t i = all.size() - std::min(lines, all.size()); i < all.size(); ++i) {
    kept.push_back("    " + printable(all[i], 400));
  }
  return join(kept, "\n");
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> entries(fs::directory_iterator(folder, ignored), {});
  std::sort(entries.begin(), entries.end());
  return entries;
}

void remove_tree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add);
  for (const fs::path& entry : list_folder(path)) remove_tree(entry);
  fs::remove(path);
}

void reset_folder(const fs::path& folder) {
  remove_tree(folder);
  fs::create_directories(folder);
}

TemporaryDirectory::TemporaryDirectory() {
  std::string name = fs::temp_directory_path() / "autobuild-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) cannot("create", name, errno);
  path_ = fs::canonical(name);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace autobuild
