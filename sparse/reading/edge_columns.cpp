#include "sparse/reading/edge_columns.hpp"

#include <boost/tokenizer.hpp>
#include <charconv>

namespace autobuild {
namespace {

using Columns = std::vector<size_t>;

constexpr std::string_view row_separators = "\t;, ";

// "Source Node" and "source_node" both become "sourcenode".
std::string plain_heading(const std::string& heading) {
  std::string name = lowercase(heading);
  std::erase_if(name, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return name;
}

Words headings_in(std::string_view heading) {
  Words names;
  for (const char separator : row_separators) {
    if (names.size() < 2) names = split_row(heading, separator);
  }
  return names;
}

// Finds which numeric columns hold the edge. Returns false if the headings do not tell.
bool find_order(const Words& headings, Columns numeric, EdgeColumns& columns) {
  const auto named = [&](std::string_view names) {
    Columns found = numeric;
    std::erase_if(found, [&](size_t column) { return !matches_any(plain_heading(headings[column]), names); });
    return found;
  };
  const Columns weights = named("weight* value* w val cost length distance dist capacity count");
  const auto take = [&](size_t source, size_t target) {
    const bool has_weight = !weights.empty() && weights[0] != source && weights[0] != target;
    columns.order = {source, target, has_weight ? weights[0] : columns.count};
    return true;
  };
  for (const auto& [source_names, target_names] :
       {std::pair("source src from", "target dst dest destination to"),
        {"sourceid sourcenode srcid fromid fromnode*", "targetid targetnode dstid destid toid tonode*"},
        {"source* src* from*", "target* dst* dest* to"},
        {"node1 vertex1 v1 id1 u i row a tail", "node2 vertex2 v2 id2 v j col column b head"}}) {
    const Columns sources = named(source_names);
    const Columns targets = named(target_names);
    if (sources.size() == 1 && targets.size() == 1) return take(sources[0], targets[0]);
  }
  // A first column with no heading, or one such as "index", only numbers the rows.
  std::erase_if(numeric, [&, all = numeric.size()](size_t column) {
    const std::string name = plain_heading(headings[column]);
    return column == 0 && (name.empty() || (all > 2 && matches_any(name, "index id unnamed0 edge edgeid")));
  });
  if (numeric.size() > 2 && !weights.empty()) std::erase(numeric, weights[0]);
  return numeric.size() == 2 && take(numeric[0], numeric[1]);
}

}  // namespace

std::optional<double> value_in(std::string_view cell) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  double value = 0;
  if (std::from_chars(cell.begin(), cell.end(), value).ptr == cell.end() && !cell.empty()) return value;
  std::string usual(cell);
  std::ranges::replace(usual, ',', '.');
  std::ranges::replace_if(usual, [](char c) { return c == 'd' || c == 'D'; }, 'e');  // Fortran's exponent
  return usual != cell ? value_in(usual) : std::nullopt;
}

Words split_row(std::string_view row, char separator) {
  using Syntax = boost::escaped_list_separator<char>;
  const Syntax syntax("", separator == ' ' ? " \t" : std::string(1, separator), "\"");
  Words cells;
  for (const std::string& cell : boost::tokenizer<Syntax, std::string_view::iterator>(row, syntax)) {
    if (separator != ' ' || !cell.empty()) cells.emplace_back(trim(cell));
  }
  return cells;
}

bool names_both_nodes(std::string_view heading) {
  const Words headings = headings_in(heading);
  const auto has = [&](std::string_view names) {
    return std::ranges::any_of(
        headings, [&](const std::string& each) { return matches_any(plain_heading(each), names); });
  };
  // A title such as "Roads from here to there" is divided by spaces.
  const bool is_prose = headings.size() > 3 && heading.find_first_of("\t;,") == std::string_view::npos;
  return !is_prose && has("source* src* from*") && has("target* dst* dest* to toid tonode*");
}

std::optional<EdgeColumns> choose_columns(std::string_view heading, std::string_view row) {
  for (const char separator : row_separators) {
    const Words cells = split_row(row, separator);
    Words headings = headings_in(heading);
    // R gives no heading to its column of row names.
    const bool has_row_names = cells.size() == headings.size() + 1 && trim(row).starts_with('"');
    if (has_row_names) headings.insert(headings.begin(), "");
    Columns numeric;
    for (size_t column = 0; column < cells.size(); ++column) {
      if (value_in(cells[column])) numeric.push_back(column);
    }
    if (cells.size() != headings.size() || numeric.size() < 2) continue;
    EdgeColumns columns{separator, cells.size()};
    if (find_order(headings, numeric, columns)) return columns;
    Words names;
    for (const size_t column : numeric) names.push_back('"' + printable(headings[column], 30) + '"');
    columns.ambiguity = "the columns of numbers are " + join(names, ", ") +
                        R"(; head the two that hold the nodes' numbers "source" and "target")";
    return columns;
  }
  return std::nullopt;
}

}  // namespace autobuild
