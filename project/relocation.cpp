#include "project/relocation.hpp"

#include <fmt/core.h>

#include "support/environment.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("_-.+", {&c, 1});
}

bool is_special(char c) { return shell_quote({c}).size() > 1; }

std::string with_backslashes(const std::string& path) {
  std::string text;
  for (const char c : path) text += is_special(c) ? std::string{'\\', c} : std::string{c};
  return text;
}

}  // namespace

Relocation::Relocation(const fs::path& root, const fs::path& copy)
    : root_(root), needs_more_quoting_(std::ranges::any_of(copy.string(), [&](char c) {
        return is_special(c) && !contains(root.string(), {&c, 1});
      })) {
  Words names{root};
  // The shell may know the folder by a name that passes through a link.
  std::error_code ignored;
  if (const std::string shown = variable("PWD"); shown != root && fs::equivalent(shown, root, ignored))
    names.push_back(shown);
  if (const fs::path home = variable("HOME");
      home.has_relative_path() && root != home && is_within(root, home)) {
    for (const char* prefix : {"~/", "$HOME/", "${HOME}/", "$(HOME)/"})
      names.push_back(prefix + root.lexically_relative(home).string());
  }
  for (const std::string& name : names) {
    spellings_.emplace_back(name, copy);
    if (with_backslashes(name) != name)
      spellings_.emplace_back(with_backslashes(name), with_backslashes(copy));
    if (contains(name, "'"))
      spellings_.emplace_back(replace_all(name, "'", "'\\''"), replace_all(copy, "'", "'\\''"));
  }
}

bool Relocation::stands_alone(const std::string& text, size_t at, size_t size) const {
  const std::string_view before = std::string_view(text).substr(0, at);
  const std::string_view after = std::string_view(text).substr(at + size);
  if (!after.empty() && is_name_character(after[0])) return false;
  const bool after_option =
      before.ends_with("-I") || before.ends_with("-L") || before.ends_with("-J") || before.ends_with("-o");
  if (!before.empty() && !after_option && !contains(" \t\n\"'=:;,([<>@", before.substr(at - 1))) return false;
  if (root_.parent_path() != "/") return true;
  // A root such as /src is also the tail of many a path that is put together from parts.
  const std::string_view next = after.substr(
      0, std::find_if_not(after.begin() + (after.starts_with('/') ? 1 : 0), after.end(), is_name_character) -
             after.begin());
  const bool quoted = before.ends_with('"') || before.ends_with('\'');
  return next.size() > 1 ? fs::exists(root_ / next.substr(1)) : !quoted;
}

std::string Relocation::apply(const std::string& text, const std::string& origin) const {
  std::string result = text;
  for (const auto& [from, to] : spellings_) {
    std::string replaced;
    size_t done = 0;
    for (size_t at = result.find(from); at != std::string::npos; at = result.find(from, at + from.size())) {
      if (!stands_alone(result, at, from.size())) continue;
      if (needs_more_quoting_) {
        throw UsageError(
            fmt::format("{} names the project by its absolute path, and the workspace's path has "
                        "characters that cannot safely take its place; choose a plainer one with --workspace",
                        origin));
      }
      replaced += result.substr(done, at - done) + to;
      done = at + from.size();
    }
    if (done > 0) result = replaced + result.substr(done);
  }
  return result;
}

}  // namespace autobuild
