#include "project/settings.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/spelling.hpp"

namespace autobuild {
namespace {

// A value with the key that leads to it, so that every complaint can name both.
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

  void refuse(const std::string& name) const {
    const auto entry = (*this)[name];
    if (entry && !entry->value_.empty())
      throw UsageError(entry->place() + " is not available in this version");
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

  Words paths() const {
    Words paths = list();
    for (std::string& path : paths) {
      path = fs::path(path).lexically_normal();
      if (path.ends_with('/')) path.pop_back();
      if (path.empty() || path == "." || path.starts_with('/') || (path + "/").starts_with("../")) {
        must_be("paths inside the project, relative to it");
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

Tolerance parse_tolerance(const Entry& entry) {
  if (!entry.value().is_object()) return {entry.amount(), entry.amount()};
  entry.allow_only("relative absolute");
  return {entry["relative"] ? entry["relative"]->amount() : 0,
          entry["absolute"] ? entry["absolute"]->amount() : 0};
}

VerifySettings parse_verify(const Entry& entry) {
  entry.allow_only("stdout stderr files ignore tolerance command");
  VerifySettings verify;
  if (const auto value = entry["stdout"]) verify.output = value->flag();
  if (const auto value = entry["stderr"]) verify.errors = value->flag();
  if (const auto value = entry["files"]) verify.files = value->paths();
  if (const auto value = entry["tolerance"]) verify.tolerance = parse_tolerance(*value);
  if (const auto value = entry["command"]) verify.command = value->command();
  if (const auto value = entry["ignore"]) {
    for (const std::string& pattern : value->list()) verify.ignore.emplace_back(pattern, value->place());
  }
  return verify;
}

Metric parse_metric(const Entry& entry) {
  entry.allow_only("pattern better");
  const auto pattern = entry["pattern"];
  const auto better = entry["better"];
  if (!pattern || !better) entry.must_be(R"(an object with "pattern" and "better")");
  if (!matches_any(lowercase(better->command()), "higher lower")) better->must_be(R"("higher" or "lower")");
  Metric metric{Pattern(pattern->text(), pattern->place()), lowercase(better->command()) == "higher"};
  if (metric.pattern.groups() == 0) pattern->must_be("a pattern with parentheses around the number");
  return metric;
}

Environment parse_environment(const Entry& entry) {
  if (!entry.value().is_object()) entry.must_be("an object of names and values");
  Environment environment;
  for (const auto& item : entry.value().items()) {
    if (item.key().empty() || contains(item.key(), "="))
      entry.must_be("an object whose keys are variable names");
    if (const auto value = entry[item.key()]) {
      environment[item.key()] = item.value().is_number() ? dump_json(item.value()) : value->text();
    }
  }
  return environment;
}

std::vector<WeightedRun> parse_workloads(const Entry& entry) {
  std::vector<WeightedRun> workloads;
  for (const Entry& item : entry.items(32)) {
    if (!item.value().is_string() && !item.value().is_object())
      item.must_be(R"(a command, or a list of {"run": ..., "weight": ...})");
    if (item.value().is_object()) item.allow_only("run weight");
    const std::optional<Entry> command = item.value().is_object() ? item["run"] : item;
    if (!command || command->command().empty()) item.must_be("a workload with a \"run\" command");
    const std::optional<Entry> weight = item["weight"];
    if (weight && !(weight->value().is_number() && weight->value() > 0))
      weight->must_be("a number above zero");
    if (std::ranges::count(workloads, command->command(), &WeightedRun::run) > 0)
      item.must_be("a command that is not listed yet");
    workloads.push_back({command->command(), weight ? weight->amount() : 1});
  }
  std::ranges::stable_sort(workloads, std::greater(), &WeightedRun::weight);
  return workloads;
}

Words parse_tried_flags(const Entry& entry) {
  Words tried;
  for (const Entry& item : entry.items(200)) {
    const std::string flags = replace_all(" " + join(split(item.text())), " -D ", " -D").substr(1);
    if (flags.empty() || is_among(flags, tried)) continue;
    if (!flags.starts_with('-')) item.must_be(R"(flags, such as "-DBLOCK=32")");
    tried.push_back(flags);
  }
  return tried;
}

Origin parse_origin(const Entry& entry) {
  entry.allow_only("suite version family");
  const auto part = [&](const char* key) { return entry[key] ? entry[key]->command() : ""; };
  return {part("suite"), part("version"), part("family")};
}

std::string parse_pin(const Entry& entry) {
  std::string pin =
      entry.value().is_number_unsigned() ? dump_json(entry.value()) : replace_all(entry.text(), " ", "");
  if (!Pattern(R"(^\d+(-\d+)?(,\d+(-\d+)?)*$)").found_in(pin))
    entry.must_be(R"(a list of processors such as "0-3,8")");
  return pin;
}

}  // namespace

Settings parse_settings(const Json& document, const std::string& origin) {
  const Entry top(document, origin, "");
  top.allow_only(
      "configure build run pgo_run timeout data launcher pin env budget compilers target metric flags verify "
      "origin variants inputs $schema");
  top.refuse("variants");
  top.refuse("inputs");
  Settings settings;
  if (const auto value = top["configure"]) settings.configure = value->command();
  if (const auto value = top["build"]) settings.build = value->command();
  if (const auto value = top["run"]) {
    if (!value->value().is_string()) settings.workloads = parse_workloads(*value);
    if (!settings.workloads.empty()) settings.run = settings.workloads.front().run;
    if (value->value().is_string()) settings.run = value->command();
  }
  if (const auto value = top["pgo_run"]) settings.pgo_run = value->command();
  if (const auto value = top["timeout"]) settings.timeout = value->duration();
  if (const auto value = top["data"]) settings.data = value->paths();
  if (const auto value = top["launcher"]) settings.launcher = value->command();
  if (const auto value = top["pin"]) settings.pin = parse_pin(*value);
  if (const auto value = top["env"]) settings.env = parse_environment(*value);
  if (const auto value = top["budget"]) settings.budget = value->duration();
  if (const auto value = top["compilers"]) settings.compilers = split(join(value->list()), ", ");
  if (const auto value = top["target"]) settings.target = lowercase(value->command());
  if (settings.target == "native") settings.target.clear();
  if (const auto value = top["metric"]) settings.metric = parse_metric(*value);
  if (const auto value = top["verify"]) settings.verify = parse_verify(*value);
  if (const auto value = top["origin"]) settings.origin = parse_origin(*value);
  if (const auto flags = top["flags"]) {
    flags->allow_only("always never try");
    if (const auto value = (*flags)["try"]) settings.tried_flags = parse_tried_flags(*value);
    if (const auto value = (*flags)["always"]) settings.always_flags = split(join(value->list()));
    if (const auto value = (*flags)["never"]) settings.never_flags = split(join(value->list()));
  }
  return settings;
}

Settings load_settings(const fs::path& root) {
  const fs::path file = root / settings_file;
  return fs::exists(file) ? parse_settings(read_json(file), file) : Settings();
}

void to_json(Json& json, const Settings& settings) {
  json = Json::object();
  const auto put = [&](const char* pointer, const auto& value) {
    if (!value.empty()) json[Json::json_pointer(pointer)] = value;
  };
  const auto seconds = [](Seconds duration) { return fmt::format("{}s", duration.count()); };
  if (settings.configure) json["configure"] = *settings.configure;
  put("/build", settings.build);
  if (settings.workloads.empty()) put("/run", settings.run);
  for (const auto& [run, weight] : settings.workloads)
    json["run"].push_back({{"run", run}, {"weight", weight}});
  put("/pgo_run", settings.pgo_run);
  if (settings.timeout) json["timeout"] = seconds(*settings.timeout);
  put("/data", settings.data);
  put("/launcher", settings.launcher);
  put("/pin", settings.pin);
  put("/env", settings.env);
  json["budget"] = seconds(settings.budget);
  put("/compilers", settings.compilers);
  put("/target", settings.target);
  if (const auto& metric = settings.metric) {
    json["metric"] = {{"pattern", metric->pattern.text()},
                      {"better", metric->higher_is_better ? "higher" : "lower"}};
  }
  put("/flags/always", settings.always_flags);
  put("/flags/never", settings.never_flags);
  put("/flags/try", settings.tried_flags);
  put("/origin/suite", settings.origin.suite);
  put("/origin/version", settings.origin.version);
  put("/origin/family", settings.origin.family);

  const VerifySettings& verify = settings.verify;
  if (!verify.output) json["verify"]["stdout"] = false;
  if (!verify.errors) json["verify"]["stderr"] = false;
  if (verify.files) json["verify"]["files"] = *verify.files;
  for (const Pattern& pattern : verify.ignore) json["verify"]["ignore"].push_back(pattern.text());
  if (verify.tolerance.any()) {
    json["verify"]["tolerance"] = {{"relative", verify.tolerance.relative},
                                   {"absolute", verify.tolerance.absolute}};
  }
  put("/verify/command", verify.command);
}

}  // namespace autobuild
