// Indexes generated documents in an ordered map of strings and answers two-word queries.
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

constexpr int kDocuments = 2000, kWords = 80;
using Postings = std::vector<int>;

static std::uint32_t next_random() {
  static std::uint32_t state = 2830321295u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

static std::string make_word() {
  static const char* const syllables[] = {"con", "tra", "ment", "ing", "pre", "sta", "tion", "ar", "ble"};
  std::string word;
  for (int id = 1 + rnd(1 + rnd(1 + rnd(30000))); id > 0; id /= 9) word += syllables[id % 9];
  return word;
}

static long common(const Postings& a, const Postings& b) {
  long count = 0;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end();) {
    if (*i < *j) {
      ++i;
    } else {
      count += *i == *j;
      ++j;
    }
  }
  return count;
}

int main() {
  std::map<std::string, Postings> index;
  for (int document = 0; document < kDocuments; document++) {
    std::string text;
    for (int w = 0; w < kWords; w++) text += make_word() + " ";
    for (std::size_t at = 0; at < text.size();) {
      std::size_t end = text.find(' ', at);
      Postings& postings = index[text.substr(at, end - at)];
      if (postings.empty() || postings.back() != document) postings.push_back(document);
      at = end + 1;
    }
  }
  long hits = 0;
  for (int query = 0; query < 10 * kDocuments; query++) {
    auto first = index.find(make_word());
    auto second = index.find(make_word());
    if (first != index.end() && second != index.end()) hits += common(first->second, second->second);
  }
  std::printf("terms %zu\nhits %ld\n", index.size(), hits);
}
