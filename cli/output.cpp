#include "cli/output.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tuner/profiling.hpp"

namespace autobuild {

void print_document(const Json& fields) {
  Json document{{"version", 1}};
  document.update(fields);
  fmt::print("{}\n", dump_json(document));
}

void tell(const std::string& text) { std::fputs(("autobuild: " + text + "\n").c_str(), stderr); }

int report_error(const std::string& message, int status, bool json) {
  tell(message);
  if (json) print_document({{"status", status > 128 ? "interrupted" : "error"}, {"error", message}});
  return status;
}

void print_section(std::string_view label, const Words& lines) {
  for (const std::string& line : lines)
    fmt::print("  {:<11} {}\n", &line == &lines.front() ? label : "", line);
}

Words at_most(Words lines, size_t count) {
  if (lines.size() <= count + 1) return lines;
  const size_t more = lines.size() - count;
  lines.resize(count);
  lines.push_back(fmt::format("and {} more", more));
  return lines;
}

Words flag_lines(const Flags& flags, bool with_profile) {
  std::map<std::string, Words> languages;
  for (auto [language, words] : flags.compile) {
    // What only keeps a profile usable is in the lock, and would hide the flags that matter here.
    std::erase_if(words, [](const std::string& word) {
      return word.starts_with("-Wno-") || contains(word, "profile-func-internal-id");
    });
    append(words, flags.link);
    if (with_profile) words.emplace_back("-fprofile-use");
    languages[replace_all(join(words), " -mllvm -static-func-full-module-prefix=false", "")].emplace_back(
        name_of(language));
  }
  Words lines;
  for (const auto& [text, names] : languages)
    lines.push_back(languages.size() == 1 ? text : join(names, ", ") + ": " + text);
  return lines;
}

std::string result_of(const Trial& trial) {
  if (trial.status == TrialStatus::ok) return fmt::format("{:.2f}×", trial.speedup.value_or(1));
  return fmt::format("{}: {}", name_of(trial.status), trial.reason);
}

Json counters_document(const Profile& profile) {
  return {{"source", profile.sources.front()}, {"sources", profile.sources}, {"missing", profile.missing}};
}

}  // namespace autobuild
