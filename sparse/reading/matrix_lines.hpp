#pragma once

#include <fmt/core.h>
#include <zlib.h>

#include <cstring>
#include <memory>

#include "support/error.hpp"
#include "support/files/paths.hpp"
#include "support/process/interrupt.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// Reads the lines of a text file, plain or gzipped, with any kind of line end. Errors name the file and the
// line.
class MatrixLines {
 public:
  explicit MatrixLines(const fs::path& file) : name_(printable(file.string())), stream_(nullptr, gzclose) {
    if (fs::is_directory(file)) throw UsageError(name_ + " is a folder");
    stream_.reset(gzopen(file.c_str(), "rbe"));
    if (!stream_) throw UsageError(fmt::format("{}: {}", name_, std::strerror(errno)));
    gzbuffer(stream_.get(), 1U << 17U);
    refill();
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    if (rest_.find('\0') < 512)
      fail("this is not UTF-8 text; unpack it if it is an archive, or save it as UTF-8", 1);
  }

  bool next() {
    const auto line_end = [&] {
      return static_cast<size_t>(std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) -
                                 rest_.begin());
    };
    size_t end = line_end();
    // One more byte shows whether a line feed follows a return.
    while (end + 1 >= rest_.size() && refill()) end = line_end();
    if (rest_.empty()) return false;
    if (end > longest_line) fail("it is longer than the limit of 1 MiB", 1);
    ++number_;
    line_ = rest_.substr(0, end);
    rest_.remove_prefix(std::min(rest_.size(), end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1)));
    return true;
  }

  std::string_view line() const { return line_; }
  uint64_t number() const { return number_; }

  [[noreturn]] void fail(const std::string& why, uint64_t ahead = 0) const {
    throw UsageError(fmt::format("{}, line {}: {}", name_, std::max<uint64_t>(number_ + ahead, 1), why));
  }

 private:
  static constexpr size_t longest_line = 1U << 20U;

  bool refill() {
    throw_if_interrupted();
    if (rest_.size() > longest_line + 1) fail("it is longer than the limit of 1 MiB", 1);
    if (!rest_.empty()) std::memmove(buffer_.data(), rest_.data(), rest_.size());
    const int count = gzread(stream_.get(), buffer_.data() + rest_.size(), longest_line);
    rest_ = {buffer_.data(), rest_.size() + std::max(count, 0)};
    int error = Z_OK;
    gzerror(stream_.get(), &error);
    if (count > 0 || error == Z_OK) return count > 0;
    fail(error == Z_BUF_ERROR ? "the compressed file is truncated"
         : error == Z_ERRNO   ? std::strerror(errno)
                              : "the compressed file is damaged",
         1);
  }

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> stream_;
  std::string buffer_ = std::string(2 * longest_line + 1, '\0');
  std::string_view rest_;
  std::string_view line_;
  uint64_t number_ = 0;
};

}  // namespace autobuild
