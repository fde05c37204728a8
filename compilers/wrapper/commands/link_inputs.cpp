#include "compilers/wrapper/commands/link_inputs.hpp"

#include "support/process/environment.hpp"

namespace autobuild {
namespace {

// The words that the driver passes to the linker for an argument. There are none for an argument that
// concerns only the compiler.
Words linker_words(const Argument& argument) {
  const auto& [text, value] = argument;
  if (text.starts_with("-Wl,")) return split(text.substr(4), ",");
  if (text == "-Xlinker") return {value.value_or("")};
  if (matches_any(text, "-l* -L* -static -static-pie")) return {text + value.value_or("")};
  return text.starts_with('-') ? Words() : Words{text};
}

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

// Follows the linker through its words, and tells which file each one names.
class InputFinder {
 public:
  explicit InputFinder(const CommandLine& line) : only_static_(line.has("-static -static-pie")) {
    for (const Argument& argument : line.arguments) {
      for (const std::string& word : linker_words(argument)) {
        if (word.starts_with("-L")) folders_.push_back(word.substr(2));
      }
    }
    append(folders_, split(variable("LIBRARY_PATH"), ":"));
  }

  std::optional<fs::path> file_named_by(const std::string& word) {
    if (matches_any(word, "-Bstatic -dn")) only_static_ = true;
    if (matches_any(word, "-Bdynamic -dy")) only_static_ = false;
    if (!word.starts_with("-l"))
      return !word.starts_with('-') && is_file(word) ? std::optional<fs::path>(word) : std::nullopt;
    const std::string name = word.substr(2);
    Words files{name.starts_with(':') ? name.substr(1) : "lib" + name + ".a"};
    if (!name.starts_with(':') && !only_static_) files.insert(files.begin(), "lib" + name + ".so");
    for (const fs::path folder : folders_) {
      for (const std::string& file : files) {
        if (is_file(folder / file)) return folder / file;
      }
    }
    return std::nullopt;
  }

 private:
  Words folders_;
  bool only_static_;
};

}  // namespace

Words substitute_link_inputs(const CommandLine& line, const Substitute& substitute) {
  InputFinder finder(line);
  Words arguments;
  for (const Argument& argument : line.arguments) {
    const bool is_source = std::ranges::count(line.sources, argument.text, &SourceFile::path) > 0;
    const Words given = is_source ? Words() : linker_words(argument);
    Words changed = given;
    for (std::string& word : changed) {
      if (const auto file = finder.file_named_by(word)) word = substitute(*file).value_or(word);
    }
    if (changed == given) {
      arguments.push_back(argument.text);
      if (argument.value) arguments.push_back(*argument.value);
      continue;
    }
    for (const std::string& word : changed)
      append(arguments, argument.text.starts_with('-') ? Words{"-Xlinker", word} : Words{word});
  }
  return arguments;
}

std::vector<fs::path> link_inputs(const CommandLine& line) {
  std::vector<fs::path> files;
  substitute_link_inputs(line, [&](const fs::path& file) {
    files.push_back(file);
    return std::nullopt;
  });
  return files;
}

fs::path link_dependency_file(const CommandLine& line) {
  constexpr std::string_view option = "--dependency-file";
  Words words;
  for (const Argument& argument : line.arguments) append(words, linker_words(argument));
  for (size_t at = 0; at < words.size(); ++at) {
    if (words[at] == option && at + 1 < words.size()) return words[at + 1];
    if (words[at].starts_with(std::string(option) + "=")) return words[at].substr(option.size() + 1);
  }
  return {};
}

}  // namespace autobuild
