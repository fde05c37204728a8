#include "cli/summaries/summary.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "support/text/template.hpp"

using namespace autobuild;

namespace {

Summary summary_with(const std::string& text) {
  return {.command = "check",
          .headline = text,
          .sections = {{"Cause", {text}}},
          .cases = {{text, Summary::Case::State::failed, text}}};
}

}  // namespace

TEST_CASE("a program's output stays text in Markdown and XML") {
  const Summary summary = summary_with("a|b <i>[x](y) `c` \"&\" \x1b\xff");
  CHECK(
      contains(as_markdown(summary), "| Cause | a\\|b \\<i\\>\\[x\\](y) \\`c\\` \"\\&\" ?\xEF\xBF\xBD |\n"));
  CHECK(contains(as_junit(summary), "name=\"a|b &lt;i&gt;[x](y) `c` &quot;&amp;&quot; ?\xEF\xBF\xBD\""));
  CHECK(contains(as_junit(summary), "tests=\"1\" failures=\"1\""));
}

TEST_CASE("no text adds a line to the Markdown, or an element or attribute to the XML") {
  CHECK(rc::check([](const std::string& text) {
    const auto count = [](const std::string& whole, char c) { return std::ranges::count(whole, c); };
    RC_ASSERT(count(as_markdown(summary_with(text)), '\n') == count(as_markdown(summary_with("a")), '\n'));
    for (const char c : {'<', '"', '\n'})
      RC_ASSERT(count(as_junit(summary_with(text)), c) == count(as_junit(summary_with("a")), c));
  }));
}

TEST_CASE("a template's values are not read as templates") {
  CHECK(fill("a@b @X@@Y@ @Z@ \"$@\" @X@", {{"X", "@Y@"}, {"Y", "y"}}) == "a@b @Y@y @Z@ \"$@\" @Y@");
}
