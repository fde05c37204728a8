#include "compilers/toolchains/probing.hpp"

#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"
#include "support/parallel.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

using Rows = std::vector<const OptionRow*>;

// Asks one driver about rows that all need a link, or that all do not.
class Prober {
 public:
  Prober(const SupportedFlags& supported, Language language, bool links)
      : supported_(supported), language_(language), links_(links) {
    const fs::path& compiler = supported.toolchain.compiler(language);
    const auto built = fs::last_write_time(compiler).time_since_epoch().count();
    memory_ = cache_home() / "probes" /
              hash_of(pack_words({compiler, std::to_string(built), links ? "link" : "compile"}));
    if (fs::exists(memory_)) answers_ = unpack_words(read_file(memory_));
  }

  Rows rejected_of(const Rows& rows) {
    Rows unknown = rows;
    std::erase_if(unknown, [&](const OptionRow* row) { return is_known("+", *row) || is_known("-", *row); });
    ask(unknown);
    if (!unknown.empty()) write_atomically(memory_, pack_words(answers_));
    Rows rejected = rows;
    std::erase_if(rejected, [&](const OptionRow* row) { return is_known("+", *row); });
    return rejected;
  }

 private:
  Words flags_of(const OptionRow& row) const {
    Words flags = supported_.flags_of(row, language_);
    if (row.option == "lto" && is_clang_based(supported_.toolchain.family))
      flags.emplace_back("-fuse-ld=lld");
    if (row.option == "pgo")
      flags.emplace_back(language_ == Language::fortran ? "-fprofile-generate"
                                                        : "-fprofile-generate=profile");
    return flags;
  }

  bool is_known(const std::string& verdict, const OptionRow& row) const {
    return is_among(verdict + join(flags_of(row)), answers_);
  }

  // Compiles with all the rows' flags. Returns the driver's output if it fails or warns about a flag.
  std::optional<std::string> complaint_about(const Rows& rows) const {
    const TemporaryDirectory scratch;
    const bool fortran = language_ == Language::fortran;
    Words argv{supported_.toolchain.compiler(language_)};
    for (const OptionRow* row : rows) append(argv, flags_of(*row));
    if (!links_) argv.emplace_back("-c");
    argv.emplace_back(fortran ? "probe.f90" : "probe.c");
    write_file(scratch.path() / argv.back(), fortran ? "end\n" : "int main(void) { return 0; }\n");
    // The name of the user's TMPDIR may be one that GCC's LTO would run as a command, or that Clang misreads.
    const Captured result = capture(
        {.argv = argv, .directory = scratch.path(), .environment = {{"LC_ALL", "C"}, {"TMPDIR", "."}}});
    static const Words doubts{"unused", "not supported", "ignoring unknown"};
    const bool doubted =
        std::ranges::any_of(doubts, [&](const std::string& each) { return contains(result.text, each); });
    return result.exit.ok() && !doubted ? std::nullopt : std::optional(result.text);
  }

  // Usually one compilation shows that all rows are accepted. Otherwise the rows that the error names are
  // tried alone, or, if it names none, the list is bisected.
  void ask(const Rows& rows) {
    const std::optional<std::string> complaint = rows.empty() ? std::nullopt : complaint_about(rows);
    if (!complaint) {
      for (const OptionRow* row : rows) answers_.push_back("+" + join(flags_of(*row)));
    } else if (rows.size() > 1) {
      Rows rest;
      for (const OptionRow* row : rows) {
        if (contains(*complaint, "'" + flags_of(*row).back() + "'")) {
          ask({row});
        } else {
          rest.push_back(row);
        }
      }
      const auto middle = rest.size() < rows.size() ? rest.end() : rest.begin() + std::ssize(rest) / 2;
      ask({rest.begin(), middle});
      ask({middle, rest.end()});
    } else if (!links_) {
      // A failed link is tried again next time, since the user may have installed what it lacked.
      answers_.push_back("-" + join(flags_of(*rows.front())));
    }
  }

  const SupportedFlags& supported_;
  Language language_;
  bool links_;
  fs::path memory_;
  Words answers_;  // The cached answers: flags after a "+" if they are accepted, and after a "-" if not.
};

}  // namespace

void probe(SupportedFlags& supported, const std::vector<OptionRow>& rows) {
  std::map<std::pair<Language, bool>, Rows> questions;
  for (const Language driver : {Language::c, Language::fortran}) {
    if (!supported.languages.contains(driver) &&
        (driver != Language::c || !supported.languages.contains(Language::cxx)))
      continue;
    for (const OptionRow& row : rows) {
      // What is linked in depends on the project, and only its own build can tell.
      if (row.scope == Scope::link || supported.flags_of(row, driver).empty()) continue;
      const bool links =
          row.scope == Scope::program || contains(join(supported.flags_of(row, driver)), "-Wl,");
      questions[{driver, links}].push_back(&row);
    }
  }
  for_each_index(questions.size(), [&](size_t index) {
    auto& [question, asked] = *std::next(questions.begin(), static_cast<ptrdiff_t>(index));
    asked = Prober(supported, question.first, question.second).rejected_of(asked);
  });
  for (const auto& [question, rejected] : questions) {
    for (const OptionRow* row : rejected)
      supported.rejected.insert({{row->option, row->value, ""}, question.first});
  }
}

std::set<std::string> installed_conditions(const Toolchain& toolchain) {
  const std::string text = capture({.argv = {toolchain.compiler(Language::c), "-print-search-dirs"},
                                    .environment = {{"LC_ALL", "C"}}})
                               .text;
  const Words folders = split(text.substr(std::min(text.find("libraries:"), text.size())), "=:\n");
  std::set<std::string> facts;
  if (!toolchain.bolt.empty()) facts.insert("bolt");
  for (const OptionRow& row : option_table()) {
    for (const std::string& need : split(row.needs)) {
      const auto holds_it = [&](const fs::path& folder) {
        std::error_code ignored;
        return fs::exists(folder / (need.substr(1) + ".so"), ignored);
      };
      if (need.starts_with("+lib") && std::ranges::any_of(folders, holds_it)) facts.insert(need.substr(1));
    }
  }
  return facts;
}

}  // namespace autobuild
