#include "project/variants/availability.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <set>

#include "project/variants/properties.hpp"
#include "support/error.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

constexpr size_t most_files = 1000;

// The command that tests for a kind of platform. If it fails, it prints what is missing.
std::string usual_test(PlatformKind kind) {
  const auto need = [](const std::string& command, const std::string& lack) {
    return fmt::format("{} >/dev/null 2>&1 || {{ echo '{}'; exit 1; }}\n", command, lack);
  };
  if (kind == PlatformKind::jvm) return need("command -v java", "java is not installed");
  if (kind == PlatformKind::cuda)
    return need("command -v nvcc", "nvcc is not installed") + need("nvidia-smi -L", "there is no NVIDIA GPU");
  if (kind != PlatformKind::opencl) return "";
  return need(
      R"sh([ -n "$OCL_ICD_FILENAMES$(find "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}" -name '*.icd' 2>&-)" ])sh",
      "no OpenCL driver is installed");
}

}  // namespace

std::string why_missing(const Platform& platform, const Settings& settings, const fs::path& root) {
  const std::string test = platform.test.empty() ? usual_test(platform.kind) : platform.test;
  if (test.empty()) return "";
  Environment environment = platform.env;
  environment.insert(settings.env.begin(), settings.env.end());
  const Captured result = capture({.argv = shell(test), .directory = root, .environment = environment});
  if (result.exit.ok()) return "";
  const Words lines = split(result.text, "\n");
  std::string said = lines.empty() ? "" : printable(lines.back(), 120);
  if (platform.test.empty()) return said;
  return fmt::format("`{}` {}{}", printable(test, 80), result.exit.describe(),
                     said.empty() ? "" : ": " + said);
}

Words files_of(const Input& input, const fs::path& root) {
  std::string folder = root;
  for (const char* special : {"\\", "*", "?", "["})
    folder = replace_all(folder, special, std::string("\\") + special);
  std::set<std::string> files;
  for (const std::string& pattern : input.files) {
    Words matches{root / pattern};
    glob_t found{};
    if (!fs::is_regular_file(matches[0]) && glob((folder + "/" + pattern).c_str(), 0, nullptr, &found) == 0)
      matches.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    std::erase_if(matches, [](const std::string& path) { return !fs::is_regular_file(path); });
    if (matches.empty()) {
      throw UsageError(fmt::format(R"({}: "inputs.{}.files" has {}, which matches no file)", settings_file,
                                   input.name, printable(pattern)));
    }
    for (const fs::path path : matches) files.insert(path.lexically_relative(root));
  }
  if (files.size() > most_files) {
    throw UsageError(fmt::format(R"({}: "inputs.{}.files" matches {} files; the limit is {})", settings_file,
                                 input.name, files.size(), most_files));
  }
  return {files.begin(), files.end()};
}

void examine_declarations(Settings& settings, const fs::path& root) {
  for (Platform& platform : settings.declared.platforms)
    platform.missing = why_missing(platform, settings, root);
  for (Input& input : settings.declared.inputs) {
    if (input.files.empty() || !input.usual.empty()) continue;
    Words files = files_of(input, root);
    std::ranges::stable_sort(files, {}, [&](const std::string& file) { return fs::file_size(root / file); });
    input.usual = files[files.size() / 2];
  }
  for (Input& input : settings.declared.inputs) {
    for (const Constraint& constraint :
         input.files.empty() ? std::vector<Constraint>() : settings.declared.constraints) {
      for (const std::string& name : constraint.names()) {
        if (!name.starts_with(input.name + ".")) continue;
        if (input.usual_properties.empty()) input.usual_properties = describe_file(input, input.usual, root);
        if (input.usual_properties.contains(name)) continue;
        Words known;
        for (const auto& [property, value] : input.usual_properties) known.push_back(property);
        throw UsageError(fmt::format(R"({}: "constraints" names {}, and {} has no such property; it has {})",
                                     settings_file, name, printable(input.usual),
                                     printable(join(known, ", "), 400)));
      }
    }
  }
}

}  // namespace autobuild
