#include "lock/export/formats.hpp"

#include <fmt/core.h>

#include <array>

#include "compilers/wrapper/setup/shim_folder.hpp"
#include "lock/export/script.hpp"
#include "project/build/cmake_cache.hpp"
#include "support/files/hash.hpp"
#include "support/text/template.hpp"

namespace autobuild {
namespace {

using Fields = std::map<std::string, std::string>;

struct Driver {
  const char* cmake;
  const char* variable;
  const char* meson;
  const char* link;
};

Driver driver_of(Language language) {
  constexpr std::array<Driver, 3> drivers{
      {{"C", "CC", "c", "cc"}, {"CXX", "CXX", "cpp", "c++"}, {"Fortran", "FC", "fortran", "f95"}}};
  return drivers.at(static_cast<size_t>(language));
}

std::string id_of(const ExportParts& parts) { return hash_of(parts.script).substr(0, 12); }

std::string framed(const std::string& format, const ExportParts& parts, Fields fields) {
  fields["ID"] = id_of(parts);
  for (const std::string& line : parts.header) fields["HEADER"] += "# " + printable(line, 2000) + "\n";
  fields["HEADER"] += "#";
  fields.emplace("SCRIPT", parts.script);
  fields.emplace("VARIABLES", "");
  fields.emplace("BUILD_TYPE", "");
  return fill(export_template(format + ".in"), fields);
}

std::string for_cmake(const ExportParts& parts) {
  Fields fields{{"SCRIPT", cmake_text("\n" + parts.script + "\n")}};
  for (const auto& [name, value] : parts.environment) {
    fields["VARIABLES"] +=
        fmt::format("if(NOT DEFINED ENV{{{0}}})\n  set(ENV{{{0}}} {1})\nendif()\n", name, cmake_text(value));
  }
  std::string for_project;
  for (const auto& [name, value] : shim_variables("${autobuild_links}"))
    for_project += fmt::format("set(ENV{{{}}} \"{}\")\n", name, value);
  fields["PROJECT"] = cmake_text("\n" + fill(export_template("project.cmake"), {{"VARIABLES", for_project}}));
  if (!parts.build_type.empty())
    fields["BUILD_TYPE"] =
        fmt::format("set(CMAKE_BUILD_TYPE {} CACHE STRING \"Build type\")\n", cmake_text(parts.build_type));
  Words uses;
  for (const Language language : parts.languages) {
    const Driver driver = driver_of(language);
    uses.push_back(fmt::format("autobuild_use({} {} {})", driver.cmake, driver.variable, driver.link));
  }
  fields["TOOLS"] = join(uses, "\n");
  return framed("cmake", parts, fields);
}

// Make has no quoting that can hold every character, so unusual text is produced by the shell's printf.
std::string make_value(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("+-_./,:= ", std::string(1, static_cast<char>(c)));
  };
  if (std::ranges::all_of(text, is_plain) && trim(text) == text) return text;
  std::string octal;
  for (const unsigned char c : text) octal += fmt::format("\\{:03o}", c);
  return "$(shell printf '" + octal + "')";
}

std::string for_make(const ExportParts& parts) {
  std::string variables;
  for (const auto& [name, value] : shim_variables("$(autobuild_links)"))
    variables += fmt::format("export {} := {}\n", name, value);
  for (const auto& [name, value] : parts.environment)
    variables += fmt::format("ifndef {0}\nexport {0} := {1}\nendif\n", name, make_value(value));
  for (const auto& [name, value] : parts.make_variables) {
    variables += fmt::format("override {0} := {1}\nMAKEFLAGS += {0}={2}\n", name, make_value(value),
                             make_value(replace_all(value, " ", "\\ ")));
  }
  return framed("make", parts, {{"VARIABLES", variables}});
}

std::string for_shell(const ExportParts& parts) {
  std::string variables;
  for (const auto& [name, value] : parts.environment)
    variables += fmt::format("  [ -n \"${{{0}-}}\" ] || export {0}={1}\n", name, shell_quote(value));
  for (const auto& [name, value] : parts.make_variables) {
    variables += fmt::format("  export MAKEFLAGS=\"${{MAKEFLAGS-}} \"{}\n",
                             shell_quote(name + "=" + replace_all(value, " ", "\\ ")));
  }
  Fields fields{{"VARIABLES", variables}};
  if (!parts.build_type.empty()) {
    fields["BUILD_TYPE"] = fmt::format(
        "  if command -v cmake >/dev/null; then\n"
        "    export AUTOBUILD_BUILD_TYPE={} PATH=\"${{autobuild_links%/shims/bin}}/cmake:$PATH\"\n  fi\n",
        shell_quote(parts.build_type));
  }
  return framed("shell", parts, fields);
}

std::string for_meson(const ExportParts& parts) {
  Words start;
  for (const std::string& line : split(export_template("meson_start.sh"), "\n")) {
    if (!line.starts_with('#')) start.emplace_back(trim(line));
  }
  // A string in a Meson native file cannot hold a quote, so the name is escaped for the shell.
  std::string name;
  for (const unsigned char c : parts.name)
    name += std::isalnum(c) != 0 || c == '.' || c == '/' ? std::string(1, static_cast<char>(c))
                                                         : fmt::format("\\x{:02x}", c);
  Fields fields{{"START", fill(join(start), {{"ID", id_of(parts)}})},
                {"SCRIPT", "#|" + replace_all(parts.script, "\n", "\n#|")}};
  const auto add = [&](const char* key, const char* link) {
    fields["TOOLS"] += fmt::format("{} = ['bash', '-c', start, '{}', '{}']\n", key, link, name);
  };
  for (const Language language : parts.languages) add(driver_of(language).meson, driver_of(language).link);
  add("ar", "ar");
  return framed("meson", parts, fields);
}

constexpr std::array<ExportFormat, 4> formats{
    {{"cmake", "cmake -C FILE -B build", true, for_cmake},
     {"make", "make -f Makefile -f FILE", true, for_make},
     {"shell", ". FILE", true, for_shell},
     {"meson", "meson setup --native-file FILE build", false, for_meson}}};

}  // namespace

std::span<const ExportFormat> export_formats() { return formats; }

}  // namespace autobuild
