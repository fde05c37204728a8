#include "measure/verify/text/line_pairing.hpp"

#include <unordered_map>

#include "measure/verify/text/figures.hpp"

namespace autobuild {
namespace {

// Larger outputs are not held in memory, so their lines pair off in order.
constexpr uintmax_t largest_aligned = 32U << 20U;

long count_lines(const fs::path& file, const std::vector<Pattern>& ignore) {
  long count = 0;
  for (LineReader reader(file, ignore); reader.next();) ++count;
  return count;
}

Words all_lines(const fs::path& file, const std::vector<Pattern>& ignore) {
  Words lines;
  for (LineReader reader(file, ignore); reader.next();) lines.push_back(reader.line());
  return lines;
}

// The positions of the lines, in order, by their text or their shape.
class LineIndex {
 public:
  void add(const std::string& key, long position) {
    positions_[std::hash<std::string>()(key)].push_back(position);
  }

  // The first `most` positions of a key between `first` and `last`.
  std::vector<long> find(const std::string& key, long first, long last, size_t most) const {
    std::vector<long> found;
    const auto entry = positions_.find(std::hash<std::string>()(key));
    if (entry == positions_.end()) return found;
    for (auto at = std::ranges::lower_bound(entry->second, first);
         at != entry->second.end() && *at <= last && found.size() < most; ++at)
      found.push_back(*at);
    return found;
  }

 private:
  std::unordered_map<size_t, std::vector<long>> positions_;
};

// For each line of the shorter output, its position in the longer one. That is the same line if there is one,
// and otherwise the most similar line of the same shape.
std::vector<long> find_in_longer(const Words& shorter, const Words& longer) {
  constexpr size_t most_candidates = 100;
  LineIndex by_text;
  LineIndex by_shape;
  for (long position = 0; position < std::ssize(longer); ++position) {
    by_text.add(longer[position], position);
    by_shape.add(parse_line(longer[position]).shape, position);
  }
  std::vector<long> places;
  for (const std::string& line : shorter) {
    const long first = places.empty() ? 0 : places.back() + 1;
    const long last = std::ssize(longer) - std::ssize(shorter) + std::ssize(places);
    const ParsedLine parsed = parse_line(line);
    std::vector<long> candidates = by_text.find(line, first, last, 1);
    if (candidates.empty()) candidates = by_shape.find(parsed.shape, first, last, most_candidates);
    const auto equal_figures = [&](long position) {
      const std::vector<Figure> figures = parse_line(longer[position]).figures;
      size_t count = 0;
      for (size_t index = 0; index < std::min(figures.size(), parsed.figures.size()); ++index)
        count += figures[index].text == parsed.figures[index].text ? 1 : 0;
      return count;
    };
    places.push_back(candidates.empty() ? first : std::ranges::max(candidates, {}, equal_figures));
  }
  return places;
}

}  // namespace

PairedReader::PairedReader(const fs::path& expected, const fs::path& other,
                           const std::vector<Pattern>& ignore)
    : reader_(other, ignore),
      surplus_(other == expected ? 0 : count_lines(other, ignore) - count_lines(expected, ignore)) {
  if (surplus_ == 0 || std::max(fs::file_size(expected), fs::file_size(other)) > largest_aligned) return;
  const Words own = all_lines(expected, ignore);
  const Words others = all_lines(other, ignore);
  if (surplus_ > 0) {
    partners_ = find_in_longer(own, others);
    for (long position = 0; position < std::ssize(others); ++position) {
      if (!std::ranges::binary_search(partners_, position)) extra_lines_.push_back(others[position]);
    }
    return;
  }
  partners_.assign(own.size(), -1);
  for (long position = 0; const long place : find_in_longer(others, own)) partners_[place] = position++;
}

bool PairedReader::next() {
  if (partners_.empty()) return reader_.next();
  const long partner = partners_.at(expected_read_++);
  for (; other_read_ <= partner; ++other_read_) reader_.next();
  return partner >= 0;
}

}  // namespace autobuild
