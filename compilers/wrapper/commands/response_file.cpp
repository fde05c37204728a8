#include "compilers/wrapper/commands/response_file.hpp"

#include <utility>

#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

constexpr int deepest = 32;
constexpr int most_files = 2000;  // As in GCC. It stops a chain of files that each name the next one twice.

void expand(const Words& arguments, int depth, int& files, Words& result) {
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    if (!argument.starts_with('@') || !fs::is_regular_file(argument.substr(1), ignored)) {
      result.push_back(argument);
      continue;
    }
    if (depth == deepest) throw UsageError(argument.substr(1) + ": response files nest past the limit of 32");
    if (++files > most_files)
      throw UsageError(argument.substr(1) + ": past the limit of 2000 response files");
    expand(parse_response_text(read_file(argument.substr(1))), depth + 1, files, result);
  }
}

}  // namespace

Words parse_response_text(std::string_view text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote == 0 && whitespace.find(c) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == '\\') {
      if (++at < text.size()) words.back() += text[at];
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string to_response_text(const Words& words) {
  std::string text;
  for (const std::string& word : words)
    text += '"' + replace_all(replace_all(word, "\\", "\\\\"), "\"", "\\\"") + "\"\n";
  return text;
}

Words expand_response_files(const Words& arguments) {
  Words result;
  int files = 0;
  expand(arguments, 0, files, result);
  return result;
}

}  // namespace autobuild
