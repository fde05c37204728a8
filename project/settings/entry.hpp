#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files/json.hpp"
#include "support/process/environment.hpp"
#include "support/text/spelling.hpp"
#include "support/time.hpp"

namespace autobuild {

// A JSON value together with the key that leads to it, so that every error message can name both.
class Entry {
 public:
  Entry(const Json& value, std::string origin, std::string key)
      : value_(value), origin_(std::move(origin)), key_(std::move(key)) {}

  std::string place() const {
    return key_.empty() ? origin_ : fmt::format("{}: \"{}\"", origin_, printable(key_));
  }
  const Json& value() const { return value_; }

  [[noreturn]] void must_be(std::string_view what) const {
    throw UsageError(
        fmt::format("{} must be {}, not {}", place(), what, printable(dump_json(value_, -1), 80)));
  }

  // Null stands for "not given".
  std::optional<Entry> operator[](const std::string& name) const {
    if (!value_.contains(name) || value_[name].is_null()) return std::nullopt;
    return Entry(value_[name], origin_, key_.empty() ? name : key_ + "." + name);
  }

  void allow_only(std::string_view keys) const {
    if (!value_.is_object()) must_be("an object");
    const Words known = split(keys);
    for (const auto& item : value_.items()) {
      if (is_among(item.key(), known)) continue;
      if (key_.empty() && matches_any(item.key(), "trials seed jobs workspace unverified tolerance model")) {
        throw UsageError(
            fmt::format(R"({}: unknown key "{}"; did you mean the flag --{}{}?)", place(), item.key(),
                        item.key(), item.key() == "tolerance" ? R"(, or "verify": {"tolerance": ...})" : ""));
      }
      throw UsageError(fmt::format(R"({}: unknown key "{}"; did you mean "{}"?)", place(),
                                   printable(item.key()), nearest_word(item.key(), known)));
    }
  }

  // Of an object, in the order written.
  std::vector<std::pair<std::string, Entry>> members(std::string_view what) const {
    if (!value_.is_object()) must_be(what);
    std::vector<std::pair<std::string, Entry>> all;
    for (const auto& item : value_.items()) {
      if (const auto member = (*this)[item.key()]) all.emplace_back(item.key(), *member);
    }
    return all;
  }

  std::string text() const {
    if (!value_.is_string() || value_.get<std::string>().find('\0') != std::string::npos) must_be("text");
    return value_;
  }

  std::string command() const { return std::string(trim(text())); }

  std::vector<Entry> items(size_t most) const {
    if (!value_.is_array()) return {*this};
    if (value_.size() > most)
      throw UsageError(fmt::format("{} has {} entries; the limit is {}", place(), value_.size(), most));
    std::vector<Entry> entries;
    for (const Json& item : value_) entries.emplace_back(item, origin_, key_);
    return entries;
  }

  Words list() const {
    if (value_.is_string()) return {text()};
    if (!value_.is_array()) must_be("a list of text");
    Words words;
    for (const Json& item : value_) words.push_back(Entry(item, origin_, key_).text());
    std::erase(words, "");
    return words;
  }

  Words paths(bool may_be_absolute = false) const {
    Words paths = list();
    for (std::string& path : paths) {
      path = fs::path(path).lexically_normal();
      if (path.ends_with('/')) path.pop_back();
      if (path.empty() || path == "." || (path.starts_with('/') && !may_be_absolute) ||
          (path + "/").starts_with("../")) {
        must_be(std::string("paths inside the project, relative to it") +
                (may_be_absolute ? ", or absolute paths" : ""));
      }
    }
    return paths;
  }

  bool flag() const {
    if (!value_.is_boolean()) must_be("true or false");
    return value_;
  }

  double amount() const {
    if (!value_.is_number() || value_.get<double>() < 0) must_be("a number, zero or more");
    return value_;
  }

  Environment environment() const {
    Environment environment;
    for (const auto& [name, value] : members("an object of names and values")) {
      if (name.empty() || contains(name, "=")) must_be("an object whose keys are variable names");
      environment[name] = value.value_.is_number() ? dump_json(value.value_) : value.text();
    }
    return environment;
  }

  Seconds duration() const {
    const auto duration = parse_duration(value_.is_string() ? text() : dump_json(value_));
    if (!duration) must_be(R"(a duration such as "35s" or "10m")");
    return *duration;
  }

 private:
  const Json& value_;
  std::string origin_;
  std::string key_;
};

}  // namespace autobuild
