#include "tuner/export/script.hpp"

#include <fmt/core.h>

#include "compilers/toolchain.hpp"
#include "compilers/wrapper/rewrite.hpp"
#include "compilers/wrapper/vocabulary.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/locations.hpp"
#include "support/process.hpp"

namespace autobuild {
namespace {

std::string tool_of(Language language) {
  return language == Language::cxx ? "cxx" : std::string(name_of(language));
}

// What matches_any does with these patterns, as one of Bash's.
std::string bash_pattern(std::string_view patterns) {
  Words choices;
  for (const std::string& pattern : split(patterns)) {
    std::string& choice = choices.emplace_back();
    for (size_t at = 0; at < pattern.size(); ++at) {
      const bool is_prefix = pattern[at] == '*' && at + 1 == pattern.size();
      if (!is_prefix && contains("\\*?[]()|@+!", pattern.substr(at, 1))) choice += '\\';
      choice += pattern[at];
    }
  }
  return choices.empty() ? "" : "@(" + join(choices, "|") + ")";
}

// The script knows a source by the end of its path, so those that end alike must be told apart.
std::map<std::string, std::string> roles_of(const Recipe& recipe) {
  std::map<std::string, std::string> roles;
  for (const auto& [file, flags] : recipe.flags.files) roles.emplace(file, std::to_string(roles.size()));
  for (const std::string& probe : recipe.conventions.probes) roles.emplace(probe, "probe");
  if (roles.empty()) return roles;
  for (fs::recursive_directory_iterator file(recipe.root, fs::directory_options::skip_permission_denied), end;
       file != end; ++file) {
    if (file->path().filename().string().starts_with('.')) file.disable_recursion_pending();
    const std::string name = file->path().lexically_relative(recipe.root);
    for (size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1)) {
      if (roles.contains(name.substr(slash + 1))) roles.emplace(name, "plain");
    }
  }
  return roles;
}

class Assignments {
 public:
  void text(const std::string& name, const std::string& value) { add(name + "=" + bash_word(value)); }
  void patterns(const std::string& name, std::string_view value) { text(name, bash_pattern(value)); }
  void list(const std::string& name, Words words) {
    std::ranges::transform(words, words.begin(), bash_word);
    add(name + "=(" + join(words) + ")");
  }
  void table(const std::string& name, const std::map<std::string, std::string>& values) {
    add("declare -gA " + name + "=()");
    for (const auto& [key, value] : values)
      add(fmt::format("key={} && {}[$key]={}", bash_word(key), name, bash_word(value)));
  }
  void add(const std::string& line) { lines_ += "  " + line + "\n"; }
  std::string function() const { return "settings() {\n" + lines_ + "}\n"; }

 private:
  std::string lines_;
};

void assign_winner(const ScriptContents& contents, Assignments& assign) {
  const Recipe& recipe = contents.recipe;
  Words languages;
  Words needed;
  for (const auto& [language, flags] : recipe.flags.compile) {
    assign.list(languages.emplace_back(tool_of(language)) + "_flags", flags);
    if (contents.needed.contains(language)) needed.push_back(tool_of(language));
  }
  for (const auto& [language, flags] : recipe.flags.semantics)
    assign.list(tool_of(language) + "_semantics", flags);
  for (size_t number = 0; const auto& [file, flags] : recipe.flags.files)
    assign.list(fmt::format("file_flags_{}", number++), flags);
  assign.table("roles", roles_of(recipe));
  assign.list("link_flags", recipe.flags.link);
  assign.list("program_flags", recipe.flags.program);
  assign.list("bolt_flags", recipe.flags.bolt);
  assign.patterns("replaced", recipe.flags.replaces);
  assign.text("usual_level", recipe.conventions.level);
  assign.text("usual_arch", recipe.conventions.arch);
  assign.text("profile", recipe.profile.mode != ProfileMode::use ? ""
                         : is_clang_based(recipe.family)         ? "clang"
                                                                 : "gcc");
  assign.text("toolchain", contents.toolchain);
  assign.text("languages", join(languages));
  assign.text("needed_languages", join(needed));
  assign.list("drivers", driver_names(recipe.family));
  assign.list("named_folders", {contents.compiler_folders.begin(), contents.compiler_folders.end()});
  assign.text("instruction_sets", join(contents.instruction_sets));
}

void assign_dialects(const Recipe& recipe, Assignments& assign) {
  std::map<std::string, std::string> traits;
  std::map<std::string, std::string> rejected;
  for (const auto& [language, flags] : recipe.flags.compile) {
    const Dialect dialect = dialect_of(language, recipe);
    rejected[tool_of(language)] = bash_pattern(dialect.rejected);
    Words names;
    for (const auto& [name, holds] :
         {std::pair("warnings", dialect.rejects_warnings),
          {"leniency", dialect.needs_leniency},
          {"modules", dialect.renames_modules},
          {"preprocessor", dialect.renames_preprocessor},
          {"quiet", is_clang_based(recipe.family) && language != Language::fortran}}) {
      if (holds) names.emplace_back(name);
    }
    traits[tool_of(language)] = join(names);
  }
  assign.table("dialects", traits);
  assign.table("rejected", rejected);
}

void assign_vocabulary(Assignments& assign) {
  using namespace vocabulary;
  for (const auto& [name, patterns] : {std::pair("takes_a_value", takes_a_value),
                                       {"makes_no_code", makes_no_code},
                                       {"makes_no_program", makes_no_program},
                                       {"levels", levels},
                                       {"not_for_the_target", not_for_the_target},
                                       {"fatal_warnings", fatal_warnings},
                                       {"fortran_extensions", fortran_extensions},
                                       {"probe_files", probe_files},
                                       {"probe_folders", probe_folders},
                                       {"c_compilers", c_compilers},
                                       {"cxx_compilers", cxx_compilers},
                                       {"fortran_compilers", fortran_compilers}})
    assign.patterns(name, patterns);
  assign.patterns("c_extensions", fmt::format("{} {}", c_extensions, cxx_extensions));
  assign.list("leniency", split(clang_leniency));
}

// A compressed archive in base 64, which is the same whenever its files are.
std::string files_of(const Recipe& recipe) {
  const TemporaryDirectory folder;
  for (const fs::path& profile : {recipe.profile.folder, recipe.layout.folder}) {
    for (const fs::path& file : list_folder(profile))
      write_file(folder.path() / "profile" / file.filename(), read_file(file));
  }
  if (is_among(huge_heap_flag, recipe.flags.program))
    write_file(folder.path() / "huge-heap.c", read_file(shipped("huge_heap.c")));
  const std::string pack =
      "tar -c --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX . | gzip -9n | "
      "base64";
  const Captured archive =
      capture({.argv = {"bash", "-o", "pipefail", "-c", pack}, .directory = folder.path()});
  if (!archive.exit.ok()) throw Failure("cannot pack the profiles: " + printable(archive.text));
  return archive.text;
}

}  // namespace

std::string bash_word(const std::string& text) {
  const auto is_control = [](unsigned char c) { return std::iscntrl(c) != 0; };
  if (std::ranges::none_of(text, is_control)) return shell_quote(text);
  std::string word = "$'";
  for (const unsigned char c : text)
    word += std::isalnum(c) != 0 ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02x}", c);
  return word + "'";
}

std::string export_template(const std::string& name) {
  std::string text = read_file(shipped("export") / name);
  if (text.starts_with("# shellcheck")) text.erase(0, text.find('\n') + 1);
  return text;
}

std::string standalone_script(const ScriptContents& contents) {
  Assignments assign;
  assign_winner(contents, assign);
  assign_dialects(contents.recipe, assign);
  assign_vocabulary(assign);
  return fmt::format("shopt -s extglob\n{}\n{}\n{}\nfiles() {{\n  cat <<'END.'\n{}END.\n}}\n\nunpack \"$@\"",
                     assign.function(), export_template("wrapper.sh"), export_template("install.sh"),
                     files_of(contents.recipe));
}

}  // namespace autobuild
