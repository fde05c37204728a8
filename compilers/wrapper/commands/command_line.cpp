#include "compilers/wrapper/commands/command_line.hpp"

#include "compilers/wrapper/vocabulary.hpp"
#include "support/files/paths.hpp"

namespace autobuild {
namespace {

using namespace vocabulary;

std::optional<Language> language_of_x(std::string_view name) {
  if (name.starts_with("c++")) return Language::cxx;
  if (name == "c" || name == "c-header" || name == "cpp-output") return Language::c;
  if (name.starts_with("f77") || name.starts_with("f95")) return Language::fortran;
  return std::nullopt;
}

}  // namespace

std::optional<Language> language_of_file(std::string_view path) {
  const std::string_view extension = path.substr(std::min(path.rfind('.'), path.size()));
  if (matches_any(extension, c_extensions)) return Language::c;
  if (matches_any(extension, cxx_extensions)) return Language::cxx;
  if (matches_any(lowercase(extension), fortran_extensions)) return Language::fortran;
  return std::nullopt;
}

bool is_level(std::string_view argument) { return matches_any(argument, levels); }

int level_number(std::string_view level) {
  if (level.empty() || level == "-O0") return 0;
  if (matches_any(level, "-O -O1 -Og -Os -Oz")) return 1;
  return level == "-O2" ? 2 : 3;
}

bool CommandLine::has(std::string_view patterns) const {
  return std::ranges::any_of(arguments,
                             [&](const Argument& each) { return matches_any(each.text, patterns); });
}

bool CommandLine::links_a_program() const { return mode == Mode::link && !has(makes_no_program); }

std::string CommandLine::output_for(const SourceFile& source) const {
  if (!output.empty()) return output;
  return mode == Mode::link ? "a.out" : fs::path(source.path).filename().replace_extension(".o").string();
}

CommandLine parse_command_line(const Words& words, Language driver) {
  CommandLine line;
  std::string forced = "none";
  bool only_headers = true;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& text = words[at];
    Argument& argument = line.arguments.emplace_back(Argument{text, std::nullopt});
    if (matches_any(text, takes_a_value) && at + 1 < words.size()) argument.value = words[++at];
    if (text.starts_with("-o")) line.output = argument.value.value_or(text.substr(2));
    if (text.starts_with("-x")) forced = argument.value.value_or(text.substr(2));
    if (text.starts_with("-march=")) line.arch = text;
    if (is_level(text)) line.level = text;
    if (text.starts_with('-') && text != "-") continue;

    line.inputs.push_back(text);
    // A precompiled header must be built with the flags of the files that use it.
    const bool header =
        forced == "none" ? text.ends_with(".h") || text.ends_with(".hpp") : forced.ends_with("-header");
    only_headers = only_headers && header;
    std::optional<Language> language = forced != "none" ? language_of_x(forced)
                                       : header         ? driver
                                                        : language_of_file(text);
    if (language == Language::c && driver == Language::cxx && forced == "none") language = driver;
    if (language) line.sources.push_back({text, *language});
  }
  if (line.inputs.empty() || line.has(asks_the_compiler)) return line;
  using Mode = CommandLine::Mode;
  line.mode = line.has(only_preprocesses)         ? Mode::preprocess
              : only_headers || line.has("-c -S") ? Mode::compile
                                                  : Mode::link;
  return line;
}

}  // namespace autobuild
