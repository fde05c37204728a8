#include "reader.h"

#include <string>
#include <utility>

Reader::Reader(std::string text) : text_(std::move(text)) {}

bool Reader::done() const { return at_ >= text_.size(); }

std::string Reader::field() {
  std::string value;
  for (bool quoted = false; !done();) {
    char c = text_[at_++];
    if (!quoted && (c == ',' || c == '\n')) break;
    if (c == '"') {
      quoted = !quoted;
    } else {
      value += c;
    }
  }
  return value;
}

long to_cents(const std::string& amount) {
  long cents = 0;
  for (char c : amount) {
    if (c != '.') cents = cents * 10 + (c - '0');
  }
  return cents;
}
