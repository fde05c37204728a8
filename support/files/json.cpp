#include "support/files/json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr int deepest = 64;
constexpr uintmax_t largest = 4 << 20;
// An ordered object looks up its keys by linear search, so their number is limited.
constexpr size_t most_keys = 10000;

// Enforces the limits in one linear pass, before any tree is built.
class Limits : public nlohmann::json_sax<Json> {
 public:
  explicit Limits(const std::string& origin) : origin_(origin) {}
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }
  bool start_array(size_t /*size*/) override {
    if (keys_.size() == deepest) refuse(fmt::format("nested deeper than the limit of {} levels", deepest));
    keys_.emplace_back();
    return true;
  }
  bool end_array() override {
    keys_.pop_back();
    return true;
  }
  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second)
      refuse(fmt::format("the key \"{}\" appears twice", printable(name)));
    if (keys_.back().size() > most_keys)
      refuse(fmt::format("an object is past the limit of {} keys", most_keys));
    return true;
  }
  bool parse_error(size_t /*at*/, const std::string& /*token*/, const Json::exception& error) override {
    refuse(message_of(error));
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const { throw UsageError(origin_ + ": " + reason); }
  const std::string& origin_;
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& origin) {
  Limits limits(origin);
  Json::sax_parse(text, &limits, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

Json read_json(const fs::path& file) {
  if (!fs::is_regular_file(file)) throw UsageError(file.string() + ": no such file");
  if (fs::file_size(file) > largest) throw UsageError(file.string() + ": larger than the limit of 4 MiB");
  return parse_json(read_file(file), file.string());
}

void require_version(const Json& document, int newest, const std::string& origin) {
  if (!document.is_object() || !document.contains("version") || !document["version"].is_number_unsigned()) {
    throw UsageError(origin + ": needs a \"version\" that is a whole number, as autobuild writes it");
  }
  if (document["version"] > newest) {
    throw UsageError(
        fmt::format("{}: has format version {}, and this autobuild reads up to {}; upgrade autobuild", origin,
                    document["version"].dump(), newest));
  }
}

std::string message_of(const std::exception& error) {
  const std::string_view message = error.what();
  return printable(message.substr(message.find("] ") + 2), 300);
}

std::string dump_json(const Json& document, int indent) {
  return document.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace autobuild
