#include "compilers/wrapper/rewriting/shared_text.hpp"

#include <map>
#include <set>

#include "support/files/paths.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

// The compilers pass, lay out or implement these differently. Each has its own OpenMP library too.
constexpr std::string_view doubtful_words =
    "__int128 __uint128_t _BitInt _Float16 __bf16 __float128 _Atomic co_await co_yield co_return #pragmaomp "
    "_Pragma(\"omp omp_get_ omp_set_ omp_in_";

// GCC leaves comments and continued lines in its output, and Clang does not.
std::string without_comments(std::string_view text) {
  std::string code;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\\\n")) {
      ++at;
    } else if (rest.starts_with('\\') || (!in_string && rest.starts_with("'\""))) {
      code += rest.substr(0, 2);
      ++at;
    } else if (!in_string && rest.starts_with("/*")) {
      at = std::min(text.find("*/", at + 2), text.size()) + 1;
    } else if (!in_string && rest.starts_with("//")) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else {
      in_string = rest[0] != '\n' && in_string != (rest[0] == '"');
      code += rest[0];
    }
  }
  return code;
}

// What one compiler saw of a source.
struct SeenText {
  std::string source;
  std::map<std::string, std::string> own_files;  // The text of each of the project's files, without spaces.
  std::set<std::string> standard_libraries;      // The versions in the paths of C++'s own headers.
};

SeenText read_seen_text(std::string_view output) {
  SeenText seen;
  std::string file;  // It is empty within a system header.
  for (const std::string& line : split(without_comments(output), "\n")) {
    std::string text = join(split(line), "");
    const size_t open = line.find('"');
    const size_t close = line.rfind('"');
    if (line.starts_with("# ") && line.size() > 2 && std::isdigit(line[2]) != 0 && open < close) {
      file = fs::path(line.substr(open + 1, close - open - 1)).lexically_normal();
      if (seen.source.empty()) seen.source = file;
      const bool is_system = contains(line.substr(close), "3");
      if (const size_t at = file.find("include/c++/"); is_system && at != std::string::npos)
        seen.standard_libraries.insert(split(file.substr(at), "/").at(2));
      if (is_system || file.starts_with('<')) file.clear();
    } else if (!file.empty() && !text.empty() &&
               (text[0] != '#' || matches_any(text, "#define* #undef* #pragmapack* #pragmaomp*"))) {
      seen.own_files[file] += text;
    }
  }
  return seen;
}

}  // namespace

std::string obstacle_to_mixing(std::string_view first_output, std::string_view second_output,
                               bool has_openmp) {
  SeenText first = read_seen_text(first_output);
  SeenText second = read_seen_text(second_output);
  if (first.standard_libraries != second.standard_libraries) return "the two have different C++ libraries";
  for (auto [one, other] : {std::pair(&first, &second), {&second, &first}}) {
    for (const auto& [file, text] : one->own_files) {
      for (const std::string& word : split(doubtful_words)) {
        const bool is_ignored_directive = !has_openmp && word.ends_with("omp");
        if (contains(text, word) && !is_ignored_directive)
          return file + " uses " + (contains(word, "omp") ? "OpenMP" : word);
      }
      // No other file shares the source's own text, so that may differ.
      if (file != one->source && other->own_files[file] != text)
        return file + " reads differently under each";
    }
  }
  return "";
}

}  // namespace autobuild
