// Reads the fields of comma-separated text, with quoting.
#pragma once

#include <string>

class Reader {
 public:
  explicit Reader(std::string text);
  bool done() const;
  std::string field();

 private:
  std::string text_;
  std::size_t at_ = 0;
};

// Reads an amount such as "12.50".
long to_cents(const std::string& amount);
