#pragma once

#include <cstddef>
#include <vector>

namespace autobuild {

// An array whose pages take memory only once they are used. A few nonzeros may have very large row and column
// numbers, as in a graph whose nodes are numbered by their identifiers.
template <class Value>
class PagedTable {
 public:
  explicit PagedTable(size_t size, Value initial = {}) : pages_(size / page_size + 1), initial_(initial) {}

  Value& operator[](size_t index) {
    std::vector<Value>& page = pages_[index / page_size];
    if (page.empty()) page.assign(page_size, initial_);
    return page[index % page_size];
  }

  // Calls `take` with the index and value of each entry on a page that was used, in order.
  template <class Take>
  void visit(const Take& take) const {
    for (size_t page = 0; page < pages_.size(); ++page) {
      for (size_t at = 0; at < pages_[page].size(); ++at) take(page * page_size + at, pages_[page][at]);
    }
  }

 private:
  static constexpr size_t page_size = 1024;
  std::vector<std::vector<Value>> pages_;
  Value initial_;
};

}  // namespace autobuild
