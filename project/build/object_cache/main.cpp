// autobuild-object-cache FOLDER DRIVER COMPILER ARGUMENT...
//
// Carries out one compilation of the baseline, or takes its outputs from the cache in FOLDER. DRIVER is the
// compiler's language. object_cache.hpp describes the folder.

#include <fmt/core.h>

#include <fstream>

#include "compilers/wrapper/commands/response_file.hpp"
#include "compilers/wrapper/recipe.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "project/build/object_cache.hpp"
#include "project/build/object_cache/compilation_inputs.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

// Looking up a quicker compilation would save little.
constexpr Seconds shortest_cached(0.15);

void log_use(const fs::path& folder, bool hit, Seconds time) {
  std::ofstream(folder / cache_log_file, std::ios::app) << fmt::format("{:d} {}\n", hit, time.count());
}

// An entry is a line with the inputs' digest, the compilation's seconds and the size of each output, and then
// those outputs. Returns the seconds, or nothing if the entry is not for these inputs.
std::optional<Seconds> restore(const fs::path& entry, const Compilation& compilation,
                               const std::vector<fs::path>& outputs) {
  std::ifstream stream(entry, std::ios::binary);
  std::string digest;
  double seconds = 0;
  std::string checksum;
  std::vector<size_t> sizes(outputs.size());
  stream >> digest >> seconds >> checksum;
  for (size_t& size : sizes) stream >> size;
  if (!stream.ignore() || digest != digest_of_inputs(compilation, fs::file_time_type::max()))
    return std::nullopt;
  const std::string content(std::istreambuf_iterator<char>(stream), {});
  if (hash_of(content) != checksum) return std::nullopt;
  for (size_t index = 0, at = 0; index < outputs.size(); at += sizes[index++]) {
    fs::remove(outputs[index]);
    write_file(fs::absolute(outputs[index]), std::string_view(content).substr(at, sizes[index]));
  }
  fs::last_write_time(entry, fs::file_time_type::clock::now());
  return Seconds(seconds);
}

void store(const fs::path& entry, const std::string& digest, Seconds time,
           const std::vector<fs::path>& outputs) {
  std::string content;
  std::string sizes;
  for (const fs::path& output : outputs) {
    content += read_file(output);
    sizes += " " + std::to_string(fs::file_size(output));
  }
  write_atomically(entry,
                   fmt::format("{} {} {}{}\n", digest, time.count(), hash_of(content), sizes) + content);
}

// The cache only saves time, so a fault in it must not fail the build.
bool succeeds(const std::function<bool()>& step) try { return step(); } catch (const std::exception&) {
  return false;
}

int compile(const fs::path& folder, Language driver, const Words& command) {
  const Words arguments = expand_response_files({command.begin() + 1, command.end()});
  const Compilation compilation{command[0], parse_command_line(arguments, driver)};
  const std::vector<fs::path> outputs = cacheable_outputs(compilation.line);
  const fs::path entry =
      folder /
      (hash_of(pack_words({fs::current_path(), command[0]}) + pack_words(arguments)) + cache_entry_extension);
  const auto take_from_cache = [&] {
    const Seconds asked = now();
    const std::optional<Seconds> time = restore(entry, compilation, outputs);
    if (time) log_use(folder, true, *time - (now() - asked));
    return time.has_value();
  };
  if (!outputs.empty() && succeeds(take_from_cache)) return 0;

  // File times come from a coarse clock.
  const auto began = fs::file_time_type::clock::now() - std::chrono::milliseconds(10);
  const Seconds started = now();
  const int status = run_tool(command);
  const Seconds time = now() - started;
  succeeds([&] {
    const bool is_worth_keeping = status == 0 && !outputs.empty() && time >= shortest_cached;
    if (const auto digest = is_worth_keeping ? digest_of_inputs(compilation, began) : std::nullopt)
      store(entry, *digest, time, outputs);
    log_use(folder, false, now() - started);
    return true;
  });
  return status;
}

}  // namespace
}  // namespace autobuild

int main(int argc, char** argv) try {
  using namespace autobuild;
  return argc > 3 ? compile(argv[1], language_named(argv[2]).value_or(Language::c), {argv + 3, argv + argc})
                  : 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "autobuild: {}\n", error.what());
  return 1;
}
