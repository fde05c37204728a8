#include "compilers/wrapper/recipe.hpp"

namespace autobuild {
namespace {

constexpr std::string_view file_key = "file ";
constexpr std::string_view second_file_key = "second file ";

// Visits every field with its key, so that packing and unpacking cannot drift apart.
template <class Visit>
void each_field(Recipe& recipe, const Visit& visit) {
  for (const Language language : all_languages) {
    visit("compiler " + std::string(name_of(language)), recipe.compilers[language]);
    visit("flag " + std::string(name_of(language)), recipe.flags.compile[language]);
    visit("semantics " + std::string(name_of(language)), recipe.flags.semantics[language]);
    visit("second compiler " + std::string(name_of(language)), recipe.second.compilers[language]);
  }
  for (auto& [file, flags] : recipe.flags.files) visit(std::string(file_key) + file, flags);
  for (auto& [file, flags] : recipe.flags.second.files) visit(std::string(second_file_key) + file, flags);
  visit("second toolchain", recipe.flags.second.toolchain);
  visit("second profiled", recipe.flags.second.profiled);
  visit("second replaces", recipe.flags.second.replaces);
  visit("second version", recipe.second.version);
  visit("second profile", recipe.second.profile);
  visit("second required", recipe.second.is_required);
  visit("object cache", recipe.object_cache);
  visit("cache program", recipe.cache_program);
  visit("family", recipe.family);
  visit("link", recipe.flags.link);
  visit("program", recipe.flags.program);
  visit("layout flag", recipe.flags.bolt);
  visit("replaces", recipe.flags.replaces);
  visit("usual family", recipe.conventions.family);
  visit("usual level", recipe.conventions.level);
  visit("usual arch", recipe.conventions.arch);
  visit("probe", recipe.conventions.probes);
  visit("special", recipe.conventions.special);
  visit("own target", recipe.conventions.own_target);
  visit("like debug", recipe.conventions.like_debug);
  visit("generator", recipe.conventions.generators);
  visit("only executables", recipe.conventions.only_executables);
  visit("profile mode", recipe.profile.mode);
  visit("profile", recipe.profile.folder);
  visit("context profile", recipe.context_profile);
  visit("layout mode", recipe.layout.mode);
  visit("layout", recipe.layout.folder);
  visit("compiler version", recipe.compiler_version);
  visit("c compiler", recipe.c_compiler);
  visit("archiver", recipe.archiver);
  visit("bolt", recipe.bolt);
  visit("runtime folder", recipe.runtime_folders);
  visit("instruction set", recipe.instruction_sets);
  visit("fat objects", recipe.fat_objects);
  visit("huge heap", recipe.huge_heap);
  visit("configuring", recipe.configuring);
  visit("root", recipe.root);
  visit("record", recipe.record);
  visit("remarks", recipe.remarks);
  visit("kept link", recipe.kept_links);
  visit("toolchain", recipe.exported.toolchain);
  visit("module", recipe.exported.modules);
  visit("language", recipe.exported.languages);
  visit("compiler folder", recipe.exported.compiler_folders);
  visit("landmark", recipe.exported.landmarks);
  visit("checks processor", recipe.exported.checks_processor);
}

}  // namespace

std::string pack_words(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += word + '\0';
  return text;
}

Words unpack_words(std::string_view text) {
  Words words;
  for (size_t end = text.find('\0'); end != std::string_view::npos; end = text.find('\0')) {
    words.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  return words;
}

std::string pack(const Recipe& recipe) {
  Words words;
  Recipe copy = recipe;
  each_field(copy, [&]<class Field>(const std::string& key, const Field& field) {
    if constexpr (std::is_same_v<Field, Words>) {
      for (const std::string& word : field) append(words, {key, word});
    } else if constexpr (std::is_scalar_v<Field>) {
      append(words, {key, std::to_string(static_cast<int>(field))});
    } else {
      append(words, {key, field});
    }
  });
  return pack_words(words);
}

Recipe unpack_recipe(std::string_view text) {
  const Words words = unpack_words(text);
  Recipe recipe;
  std::map<std::string, Words> values;
  for (size_t at = 0; at + 1 < words.size(); at += 2) {
    values[words[at]].push_back(words[at + 1]);
    if (words[at].starts_with(file_key)) recipe.flags.files[words[at].substr(file_key.size())] = {};
    if (words[at].starts_with(second_file_key))
      recipe.flags.second.files[words[at].substr(second_file_key.size())] = {};
  }
  each_field(recipe, [&]<class Field>(const std::string& key, Field& field) {
    for (const std::string& value : values[key]) {
      if constexpr (std::is_same_v<Field, Words>) {
        field.push_back(value);
      } else if constexpr (std::is_scalar_v<Field>) {
        field = static_cast<Field>(std::stoi(value));
      } else {
        field = value;
      }
    }
  });
  for (auto* compilers : {&recipe.compilers, &recipe.second.compilers})
    std::erase_if(*compilers, [](const auto& entry) { return entry.second.empty(); });
  return recipe;
}

}  // namespace autobuild
