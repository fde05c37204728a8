#include "cli/output/output.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tuner/trials/bisect_failure.hpp"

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

Words flag_lines(const Flags& flags, const Configuration& configuration) {
  const auto shown = [](Words words, bool uses_profile) {
    // Flags that only keep PGO data usable, or repeat a flag for the linker, would hide the ones that matter.
    // They are in the lock.
    std::erase_if(words, [](const std::string& word) {
      return matches_any(
          word, "-Wno-* --param=profile-func-internal-id=1 --param=hot-bb-count-ws-permille=* -Wl,-mllvm,*");
    });
    if (uses_profile) words.emplace_back("-fprofile-use");
    const std::string text = replace_all(join(words), " " + find_row("pgo", "on")->flags.flang, "");
    return printable(
        replace_all(replace_all(text, "-Wl,--push-state,--no-as-needed,", ""), ",--pop-state", ""), 2000);
  };
  std::map<std::string, Words> languages;
  for (auto [language, words] : flags.compile) {
    append(words, flags.link);
    append(words, flags.program);
    std::erase(words, huge_heap_flag);
    languages[shown(words, configuration.has("pgo"))].emplace_back(name_of(language));
  }
  Words lines;
  for (const auto& [text, names] : languages)
    lines.push_back(languages.size() == 1 ? text : join(names, ", ") + ": " + text);
  // Other files differ only in flags that keep their own semantics.
  for (const auto& [file, words] : flags.files) {
    if (!configuration.with_one_compiler().files.contains(file)) continue;
    std::string text = shown(words, configuration.has("pgo"));
    for (const auto& [language, common] : flags.compile) {
      if (words.size() > common.size() && std::equal(common.begin(), common.end(), words.begin()))
        text = "also " + shown({words.begin() + std::ssize(common), words.end()}, false);
    }
    lines.push_back(printable(file) + ": " + text);
  }
  for (const auto& [file, words] : flags.second.files)
    lines.push_back(fmt::format("{}: {} with {}", printable(file), printable(flags.second.toolchain),
                                shown(words, configuration.of_file(file).has("pgo"))));
  if (is_among(huge_heap_flag, flags.program))
    lines.emplace_back("and a small object from autobuild that puts the heap on huge pages");
  for (const char* option : {"heap", "blas"}) {
    if (configuration.has(option) && !configuration.has(option, "huge"))
      lines.push_back(fmt::format("lib{} must be installed wherever the program runs",
                                  printable(configuration.options.at(option))));
  }
  if (!flags.bolt.empty()) lines.emplace_back("and BOLT, which lays out the code after the link");
  return lines;
}

Words diagnosis_lines(const Diagnosis& diagnosis) {
  Words lines;
  if (!diagnosis.cause.empty()) {
    lines.push_back(fmt::format("trial {} goes wrong under {}{}", diagnosis.trial, printable(diagnosis.cause),
                                diagnosis.file.empty() ? "" : ", in " + printable(diagnosis.file)));
  }
  if (!diagnosis.undefined_behaviour.empty()) {
    lines.push_back("your code has undefined behaviour: " + diagnosis.undefined_behaviour);
  } else if (diagnosis.sanitized) {
    lines.emplace_back("a sanitizer build showed no undefined behaviour");
  }
  if (diagnosis.cause.empty())
    lines.push_back(fmt::format("`autobuild replay {} --explain` looks for the flag, with no limit on time",
                                diagnosis.trial));
  return lines;
}

std::string result_of(const Trial& trial) {
  if (trial.status == TrialStatus::ok) return fmt::format("{:.2f}×", trial.speedup.value_or(1));
  return trial.slower_than ? trial.reason : fmt::format("{}: {}", name_of(trial.status), trial.reason);
}

Json counters_document(const Profile& profile) {
  return {{"source", profile.sources.front()}, {"sources", profile.sources}, {"missing", profile.missing}};
}

}  // namespace autobuild
