#include "support/text/spelling.hpp"

#include <numeric>
#include <utility>

namespace autobuild {
namespace {

size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 2);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

}  // namespace

std::string nearest_word(const std::string& word, const Words& known) {
  const std::string lower = lowercase(word.substr(0, 100));
  const auto distance = [&](const std::string& other) {
    return static_cast<double>(edit_distance(lower, lowercase(other))) /
           static_cast<double>(lower.size() + other.size());
  };
  return *std::min_element(known.begin(), known.end(),
                           [&](auto& a, auto& b) { return distance(a) < distance(b); });
}

}  // namespace autobuild
