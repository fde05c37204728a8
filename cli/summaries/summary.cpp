#include "cli/summaries/summary.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"

namespace autobuild {
namespace {

using State = Summary::Case::State;

// Programs' output may hold any byte. Markdown and XML must be UTF-8, without control characters.
std::string as_text(const std::string& bytes) {
  return Json::parse(dump_json(printable(bytes, bytes.size())));
}

std::string markdown_text(const std::string& bytes) {
  std::string text;
  for (const char c : as_text(bytes)) {
    if (contains("\\`*_[]<>|&~$#!", std::string(1, c))) text += '\\';
    text += c;
  }
  return text;
}

std::string xml_text(const std::string& bytes) {
  Words lines = split(bytes, "\n");
  for (std::string& line : lines) {
    line = as_text(line);
    for (const auto& [character, entity] : {std::pair("&", "&amp;"),
                                            {"<", "&lt;"},
                                            {">", "&gt;"},
                                            {"\"", "&quot;"},
                                            {"\uFFFE", "?"},
                                            {"\uFFFF", "?"}})
      line = replace_all(line, character, entity);
  }
  return join(lines, "&#10;");
}

}  // namespace

void Summary::add(const std::string& label, const Words& lines) {
  if (!lines.empty()) sections.push_back({label, lines});
}

void print_summary(const Summary& summary) {
  fmt::print("\n{}\n\n", summary.headline);
  for (const auto& [label, lines] : summary.sections) print_section(label, lines);
  if (!summary.next.empty()) fmt::print("\nNext: {}\n", summary.next);
}

std::string as_markdown(const Summary& summary) {
  std::string text =
      fmt::format("## autobuild {}\n\n**{}**\n", summary.command, markdown_text(summary.headline));
  std::vector<Summary::Section> rows = summary.sections;
  if (!summary.next.empty()) rows.push_back({"Next", {summary.next}});
  if (!rows.empty()) text += "\n| | |\n| --- | --- |\n";
  for (auto& [label, lines] : rows) {
    std::ranges::transform(lines, lines.begin(), markdown_text);
    text += fmt::format("| {} | {} |\n", markdown_text(label), join(lines, "<br>"));
  }
  return text;
}

std::string as_junit(const Summary& summary) {
  const auto count = [&](State state) {
    return std::ranges::count(summary.cases, state, &Summary::Case::state);
  };
  std::string text = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"autobuild {}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n",
      summary.command, summary.cases.size(), count(State::failed), count(State::skipped), summary.seconds);
  for (const auto& [name, state, message] : summary.cases) {
    const char* shape = state == State::failed    ? R"(<failure message="{0}">{0}</failure>)"
                        : state == State::skipped ? R"(<skipped message="{0}"/>)"
                                                  : "<system-out>{0}</system-out>";
    text += fmt::format("    <testcase classname=\"autobuild.{}\" name=\"{}\">{}</testcase>\n",
                        summary.command, xml_text(name), fmt::format(fmt::runtime(shape), xml_text(message)));
  }
  return text + "  </testsuite>\n</testsuites>\n";
}

void to_json(Json& json, const Summary& summary) {
  json = {{"headline", summary.headline}, {"sections", Json::array()}, {"next", summary.next}};
  for (const auto& [label, lines] : summary.sections)
    json["sections"].push_back({{"label", label}, {"lines", lines}});
}

}  // namespace autobuild
