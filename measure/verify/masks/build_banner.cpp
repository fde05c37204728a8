#include "measure/verify/masks/build_banner.hpp"

#include <array>

#include "support/files/files.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

constexpr std::string_view word_breaks = " \t\r\n()[]{}\"',;:=";

std::vector<std::string_view> word_views(std::string_view line, std::string_view breaks) {
  std::vector<std::string_view> words;
  for (size_t at = line.find_first_not_of(breaks); at != std::string_view::npos;) {
    const size_t end = line.find_first_of(breaks, at);
    words.push_back(line.substr(at, end - at));
    at = line.find_first_not_of(breaks, end);
  }
  return words;
}

std::string formatted(const char* format, const std::tm& time) {
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &time)};
}

}  // namespace

BuildBanner::BuildBanner(BuildFacts facts) : facts_(std::move(facts)) {
  static const Pattern version(R"(^\d+\.\d+\.\d+$)");
  for (const std::string& word : split(join(facts_.banners), word_breaks)) {
    banner_words_.insert(word);
    if (version.found_in(word)) versions_.insert(word);
  }
  for (std::time_t second = facts_.started; facts_.started != 0 && second <= facts_.ended; ++second) {
    std::array<std::tm, 2> times{};
    localtime_r(&second, times.data());
    gmtime_r(&second, &times[1]);
    for (const std::tm& time : times) {
      for (const char* format : {"%T", "%I:%M:%S", "%F"}) moments_.insert(formatted(format, time));
      days_and_years_.insert({formatted("%d", time), std::to_string(time.tm_mday), formatted("%Y", time)});
    }
  }
}

std::vector<std::string_view> BuildBanner::compiler_words(std::string_view line) const {
  static const Pattern name(
      R"((?i)^(.*[-/])?(gcc|g\+\+|gfortran|clang(\+\+)?|flang(-new)?|icp?x|ifx|nvfortran)([-/][\d.]+)?\.?$)");
  static const Pattern flag(R"(^--?[A-Za-z]|^/)");
  const std::vector<std::string_view> words = word_views(line, word_breaks);
  const auto is_name = [&](std::string_view word) {
    return name.found_in(word) || (!facts_.shims.empty() && contains(word, facts_.shims));
  };
  // A program may put the version together itself, from as many of its parts as it likes.
  const auto is_short_version = [&](size_t at) {
    const bool follows_name =
        at > 0 && (is_name(words[at - 1]) || matches_any(lowercase(words[at - 1]), "gnu version"));
    return follows_name && std::ranges::any_of(versions_, [&](const std::string& each) {
             return each.starts_with(std::string(words[at]) + ".");
           });
  };
  const auto is_version = [&](std::string_view word) { return versions_.contains(std::string(word)); };
  std::vector<std::string_view> found;
  if (std::ranges::any_of(words, is_name) || std::ranges::any_of(words, is_version)) {
    for (size_t at = 0; at < words.size(); ++at) {
      if (is_name(words[at]) || banner_words_.contains(std::string(words[at])) || is_short_version(at) ||
          matches_any(words[at], "GNU version"))
        found.push_back(words[at]);
    }
  }
  const std::vector<std::string_view> arguments = word_views(line, " \t\r\n\"':;()[]");
  if (std::ranges::any_of(arguments, [&](std::string_view word) {
        return is_among(word, facts_.levels) || word.starts_with("-mtune=");
      }))
    std::ranges::copy_if(arguments, std::back_inserter(found),
                         [&](std::string_view word) { return flag.found_in(word); });
  return found;
}

// A date is taken for the build's date if it falls within the build, and a binary holds it as text.
std::vector<std::string_view> BuildBanner::date_words(std::string_view line) const {
  static const Pattern moment(R"((\d\d:\d\d:\d\d|\d{4}-\d\d-\d\d))");
  const std::optional<std::string> text = moment.first_group(line);
  if (!text || !moments_.contains(*text) ||
      std::ranges::none_of(facts_.binaries,
                           [&](const fs::path& binary) { return contains(read_file(binary), *text); }))
    return {};
  std::vector<std::string_view> found;
  const Tokens tokens = tokens_of(line);
  const auto is_date = [&](size_t at) {
    return at < tokens.size() && tokens[at].figure && tokens[at].figure->is_date;
  };
  for (size_t at = 0; at < tokens.size(); ++at) {
    const bool beside_date = is_date(at - 2) || is_date(at - 1) || is_date(at + 1);
    if (is_date(at) || (beside_date && days_and_years_.contains(std::string(tokens[at].text))))
      found.push_back(tokens[at].text);
  }
  return found;
}

LineMask BuildBanner::mask_of(std::string_view line) const {
  static const Pattern hint(R"((?i)gcc|g\+\+|fortran|[cf]lang|icp?x|ifx|\d\.\d+\.\d|-O|-mtune|/shims/)");
  std::vector<std::string_view> words =
      hint.found_in(line) ? compiler_words(line) : std::vector<std::string_view>();
  const bool names_compiler = !words.empty();
  std::ranges::copy(date_words(line), std::back_inserter(words));
  if (words.empty()) return {};
  LineMask mask = mask_over(line, words);
  if (!names_compiler) return mask;
  // Another compiler has other words, and other brackets between them.
  const Tokens tokens = tokens_of(line);
  const LineMask of_words = mask;
  for (uint32_t at = 0; at < tokens.size(); ++at) {
    if (matches_any(tokens[at].text, "( )") && (of_words.covers(at - 1) || of_words.covers(at + 1)))
      mask.tokens.push_back(at);
  }
  mask.reworded = true;
  return mask;
}

}  // namespace autobuild
