#include "measure/verify/text/line_reader.hpp"

#include <utility>

#include "support/process/interrupt.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr size_t longest_piece = 1 << 20;
constexpr size_t most_words = 4096;

std::string_view first_words(std::string_view text) {
  constexpr std::string_view separators = " \t,;";
  size_t end = 0;
  for (size_t words = 0; words < most_words && end < text.size(); ++words) {
    end = text.find_first_of(separators, text.find_first_not_of(separators, end));
  }
  return text.substr(0, end);
}

}  // namespace

LineReader::LineReader(const fs::path& file, std::vector<Pattern> ignore)
    : stream_(file, std::ios::binary), ignore_(std::move(ignore)) {}

bool LineReader::read_piece() {
  if (buffer_.size() - at_ < longest_piece && stream_) {
    throw_if_interrupted();
    buffer_.erase(0, std::exchange(at_, 0));
    const size_t kept = buffer_.size();
    buffer_.resize(4 * longest_piece);
    stream_.read(&buffer_[kept], static_cast<std::streamsize>(buffer_.size() - kept));
    buffer_.resize(kept + stream_.gcount());
  }
  std::string_view piece = std::string_view(buffer_).substr(at_, longest_piece);
  if (const size_t end = piece.find('\n'); end != std::string_view::npos) piece = piece.substr(0, end + 1);
  if (piece.size() > 2 * most_words - 2) piece = first_words(piece);
  if (const size_t end = piece.find('\r'); end != std::string_view::npos && piece.substr(end) != "\r\n")
    piece = piece.substr(0, end + 1);
  if (line_.ends_with('\n')) ++number_;
  line_ = piece;
  at_ += piece.size();
  return !piece.empty();
}

bool LineReader::next() {
  while (read_piece()) {
    const std::string_view text = std::string_view(line_).substr(0, line_.find_last_not_of("\r\n") + 1);
    if (std::ranges::none_of(ignore_, [&](const Pattern& pattern) { return pattern.found_in(text); }))
      return true;
  }
  return false;
}

bool is_binary(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string start(8192, ' ');
  stream.read(start.data(), static_cast<std::streamsize>(start.size()));
  return start.find('\0') != std::string::npos;
}

}  // namespace autobuild
