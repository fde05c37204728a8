#include "compilers/wrapper/build_record.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "compilers/wrapper/commands/response_file.hpp"
#include "compilers/wrapper/recipe.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr size_t fields = 14;

std::string marks_of(const BuildStep& step) {
  return std::string(step.failed ? "f" : "") + (step.probe ? "p" : "") + (step.quiet ? "q" : "") +
         (step.lto ? "l" : "") + (step.openmp ? "o" : "") + (step.threads ? "t" : "") +
         (step.statically_linked ? "s" : "") + (step.preprocesses ? "e" : "") + (step.untuned ? "u" : "");
}

}  // namespace

void record_steps(const fs::path& record, const std::vector<BuildStep>& steps) {
  std::string text;
  for (const BuildStep& step : steps) {
    text += pack_words({marks_of(step), std::string(name_of(step.language)), step.source, step.output,
                        step.level, step.arch, std::string(name_of(step.family)), step.compiler,
                        step.directory, to_response_text(step.flags), std::to_string(step.sources_in_command),
                        step.name, to_response_text({step.inputs.begin(), step.inputs.end()}),
                        to_response_text({step.outside_includes.begin(), step.outside_includes.end()})});
  }
  const int file = open(record.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0 || write(file, text.data(), text.size()) != static_cast<ssize_t>(text.size()) ||
      close(file) != 0) {
    throw Failure("cannot write " + record.string() + ": " + std::strerror(errno));
  }
}

std::vector<BuildStep> parse_steps(std::string_view text) {
  const Words words = unpack_words(text);
  std::vector<BuildStep> steps;
  for (size_t at = 0; at + fields <= words.size(); at += fields) {
    const auto marked = [&](const char* mark) { return contains(words[at], mark); };
    const Words inputs = parse_response_text(words[at + 12]);
    const Words includes = parse_response_text(words[at + 13]);
    steps.push_back({.failed = marked("f"),
                     .probe = marked("p"),
                     .quiet = marked("q"),
                     .language = language_named(words[at + 1]).value_or(Language::c),
                     .family = family_named(words[at + 6]),
                     .source = words[at + 2],
                     .output = words[at + 3],
                     .level = words[at + 4],
                     .arch = words[at + 5],
                     .lto = marked("l"),
                     .openmp = marked("o"),
                     .threads = marked("t"),
                     .statically_linked = marked("s"),
                     .compiler = words[at + 7],
                     .directory = words[at + 8],
                     .flags = parse_response_text(words[at + 9]),
                     .sources_in_command = std::strtoul(words[at + 10].c_str(), nullptr, 10),
                     .name = words[at + 11],
                     .preprocesses = marked("e"),
                     .untuned = marked("u"),
                     .inputs = {inputs.begin(), inputs.end()},
                     .outside_includes = {includes.begin(), includes.end()}});
  }
  return steps;
}

}  // namespace autobuild
