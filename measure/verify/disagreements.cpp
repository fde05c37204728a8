#include "measure/verify/disagreements.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "measure/verify/text/line_pairing.hpp"

namespace autobuild {
namespace {

constexpr double largest_rounding = 2e-4;
// If more kinds of lines than this differ, the suggestion is to leave the whole output out.
constexpr size_t most_kinds = 30;

// Escapes text for a regular expression. It uses brackets where it can, because JSON would double each
// backslash.
std::string as_pattern(std::string_view text) {
  std::string pattern;
  for (const unsigned char c : text) {
    const std::string one(1, static_cast<char>(c));
    pattern += contains(".*+?(){}|$", one) ? "[" + one + "]"
               : contains("[]^\\", one)    ? "\\" + one
               : c >= 0x7f || c < ' '      ? ".*"
                                           : one;
  }
  return pattern;
}

// A pattern that matches both lines, whatever their figures are. It is empty if they share no word that would
// tell them from other lines.
std::string pattern_for(const std::string& line, const std::string& other) {
  const Tokens tokens = tokens_of(line);
  const std::vector<Counterpart> others = counterparts_of(tokens, other);
  std::string pattern = "^ *";
  bool has_word = false;
  const char* done = nullptr;  // the end of the last token, if that was kept
  for (size_t at = 0; at < tokens.size() && pattern.size() < 80; ++at) {
    const std::string_view text = tokens[at].text;
    if (tokens[at].figure || text != others[at].text) {
      if (!pattern.ends_with(".*")) pattern += ".*";
      done = nullptr;
      continue;
    }
    if (done != nullptr && done != text.data())
      pattern += std::string_view(done, text.data() - done) == " " ? " " : "\\s+";
    pattern += as_pattern(text);
    has_word = has_word || tokens[at].is_word();
    done = text.data() + text.size();
  }
  if (pattern.ends_with(".*")) pattern.resize(pattern.size() - 2);
  if (line.starts_with('\t') || pattern.starts_with("^ *.*"))
    pattern.erase(0, pattern.starts_with("^ *.*") ? 5 : 3);
  return has_word && Pattern(pattern).found_in(line) && Pattern(pattern).found_in(other) ? pattern : "";
}

}  // namespace

void Disagreements::leave_out(const std::string& output, const std::string& why) {
  left_out_.insert(output);
  places_.try_emplace({output, ""}, Place{why, {}});
}

void Disagreements::add_irregular_file(const std::string& path) {
  leave_out(path, "is not written by every run");
}

void Disagreements::add_line(const std::string& output, size_t number, const std::string& expected,
                             const std::string& actual, const LineMask* mask) {
  const double needed = tolerance_needed(expected, actual, settings_.tolerance, mask);
  if (needed == 0) return;
  const bool is_rounding = needed < largest_rounding;
  if (is_rounding) tolerance_ = std::max(tolerance_, needed);
  const std::string& some = expected.empty() ? actual : expected;
  const std::string kind =
      is_rounding ? parse_line(some).shape : pattern_for(some, actual.empty() ? some : actual);
  const std::string where =
      actual.empty() ? fmt::format("line {} is not in every run: \"{}\"", number, printable(trim(some), 90))
      : expected.empty() ? fmt::format("has a line in only some runs: \"{}\"", printable(trim(some), 90))
                         : describe_lines(number, expected, actual);
  const auto first = places_.lower_bound({output, ""});
  const bool is_full = std::count_if(first, places_.end(), [&](const auto& each) {
                         return each.first.first == output;
                       }) >= static_cast<long>(most_kinds);
  if (places_.contains({output, kind}) || !is_full)
    places_.try_emplace({output, kind}, Place{where, {}}).first->second.lines.insert(number);
  if (is_rounding) return;
  if (kind.empty() || !places_.contains({output, kind}))
    return leave_out(output, "differs in many more ways");
  patterns_.insert(kind);
}

void Disagreements::compare(const std::string& output, const fs::path& expected, const fs::path& other,
                            const Masks& masks) {
  if (left_out_.contains(output) || !compare_files(expected, other, settings_, masks)) return;
  if (is_binary(expected)) return leave_out(output, "differs (binary data)");
  PairedReader partner(expected, other, settings_.ignore);
  LineReader reader(expected, settings_.ignore);
  for (size_t index = 0; reader.next() && !left_out_.contains(output); ++index) {
    const std::string actual = partner.next() ? partner.line() : "";
    const LineMask* mask = masks.of(index);
    if (mask == nullptr || !mask->optional) add_line(output, reader.number(), reader.line(), actual, mask);
  }
  for (const std::string& extra : partner.extra_lines()) {
    if (!masks.allows_extra(extra) && !left_out_.contains(output)) add_line(output, 0, "", extra, nullptr);
  }
  const auto first = places_.lower_bound({output, ""});
  if (first == places_.end() || first->first.first != output)
    leave_out(output, "differs in its number of lines");
}

std::string Disagreements::message(const Words& files) const {
  std::vector<std::tuple<std::string, size_t, std::string>> lines;
  for (const auto& [key, place] : places_) {
    const std::string more =
        place.lines.size() > 1 ? fmt::format(" (and {} more like it)", place.lines.size() - 1) : "";
    lines.emplace_back(key.first, place.lines.empty() ? 0 : *place.lines.begin(), place.first + more);
  }
  std::ranges::sort(lines);
  std::string text = "the baseline disagrees with itself: runs of the project's own build differ\n";
  for (const auto& [output, number, where] : lines) text += "    " + printable(output) + " " + where + "\n";

  Settings mended{.verify = settings_};
  VerifySettings& verify = mended.verify;
  if (tolerance_ > 0) {
    const double tolerance = round_tolerance(tolerance_);
    verify.tolerance = {std::max(tolerance, verify.tolerance.relative),
                        std::max(tolerance, verify.tolerance.absolute)};
    if (are_rounding())
      text +=
          fmt::format("If that is rounding, as in a parallel sum, --tolerance {:g} would do.\n", tolerance);
  }
  for (const std::string& pattern : patterns_) verify.ignore.emplace_back(pattern);
  verify.output = verify.output && !left_out_.contains("stdout");
  verify.errors = verify.errors && !left_out_.contains("stderr");
  if (std::ranges::any_of(left_out_,
                          [](const std::string& name) { return !matches_any(name, "stdout stderr"); })) {
    verify.files = files;
    std::erase_if(*verify.files, [&](const std::string& file) { return left_out_.contains(file); });
  }
  return fmt::format(
      "{}If the program draws random numbers, give it a fixed seed. If these differences do not matter, put "
      "this in "
      "autobuild.json:\n  {{\n    \"verify\": {}\n  }}",
      text, dump_json(Json(mended)["verify"], -1));
}

}  // namespace autobuild
