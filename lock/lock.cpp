#include "lock/lock.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

constexpr int lock_version = 1;

Json read_document(const fs::path& file) {
  if (!fs::exists(file)) return {{"version", lock_version}, {"processors", Json::object()}};
  Json document;
  try {
    document = read_json(file);
  } catch (const UsageError& error) {
    if (!contains(error.what(), "<'")) throw;
    throw UsageError(
        fmt::format("{}\nIf git left a conflict there, `autobuild merge` settles it.", error.what()));
  }
  require_version(document, lock_version, file);
  if (!document["processors"].is_object())
    throw UsageError(file.string() + ": \"processors\" must be an object");
  return document;
}

Winner parse_winner(const Json& json, const std::string& origin) {
  const Json& project = json.at("project");
  const auto words_of = [&](const char* key) { return split(json.at("flags").value(key, "")); };
  Winner winner{.configuration = json,
                .compiler_version = json.at("compiler_version"),
                .flags = {.link = words_of("link"),
                          .program = words_of("program"),
                          .bolt = words_of("bolt"),
                          .replaces = json.at("replaces")},
                .conventions = {.family = family_named(project.at("family").get<std::string>()),
                                .level = project.at("level"),
                                .arch = project.at("arch"),
                                .probes = project.at("probes"),
                                .special = project.value("special", Words()),
                                .own_target = project.value("own_target", Words()),
                                .like_debug = project.value("like_debug", Words()),
                                .generators = project.value("generators", Words()),
                                .only_executables = project.value("only_executables", false),
                                .builds_while_configuring = project.value("builds_while_configuring", false)},
                .profile = json.value("profile", ""),
                .profiled = json.value("profiled", ""),
                .values = json.value("values", Values()),
                .contributions = json.value("worth", std::map<std::string, double>())};
  for (const Language language : all_languages) {
    const std::string key(name_of(language));
    if (json["flags"].contains(key))
      winner.flags.compile[language] = split(json["flags"][key].get<std::string>());
    if (json["flags"].contains("semantics") && json["flags"]["semantics"].contains(key))
      winner.flags.semantics[language] = split(json["flags"]["semantics"][key].get<std::string>());
  }
  winner.modules = json.value("modules", winner.modules);
  winner.keeps_semantics = json["flags"].contains("semantics");
  for (const auto& [file, flags] : json["flags"].value("files", std::map<std::string, std::string>()))
    winner.flags.files[file] = split(flags);
  if (json["flags"].contains("second_compiler")) {
    const Json& second = json["flags"]["second_compiler"];
    winner.flags.second = {.toolchain = second.at("toolchain"),
                           .profiled = second.at("profiled"),
                           .replaces = second.at("replaces")};
    for (const auto& [file, flags] : second.at("files").get<std::map<std::string, std::string>>())
      winner.flags.second.files[file] = split(flags);
    winner.second_version = json.at("second_compiler_version");
  }
  if (contains(winner.profile, "/") || winner.profile.starts_with('.')) {
    throw UsageError(fmt::format("{}: \"profile\" must name a folder in {}", origin, profiles_folder));
  }
  return winner;
}

std::vector<fs::path> files_in(const std::vector<fs::path>& folders) {
  std::vector<fs::path> files;
  for (const fs::path& folder : folders) std::ranges::copy(list_folder(folder), std::back_inserter(files));
  std::ranges::sort(files, {}, &fs::path::filename);
  return files;
}

// The folder is named after its content, so the old lock keeps its own PGO data until the new lock is in
// place.
std::string store_profiles(const fs::path& root, const LockEntry& entry,
                           const std::vector<fs::path>& folders) {
  std::string name = profile_name(entry.type, folders);
  for (const fs::path& file : files_in(folders))
    write_atomically(root / profiles_folder / name / file.filename(), read_file(file));
  return name;
}

}  // namespace

void to_json(Json& json, const Speedup& speedup) {
  json = {{"estimate", speedup.estimate}, {"low", speedup.low}, {"high", speedup.high}};
}

void to_json(Json& json, const Flags& flags) {
  json = Json::object();
  for (const auto& [language, words] : flags.compile) json[std::string(name_of(language))] = join(words);
  for (const auto& [file, words] : flags.files) json["files"][file] = join(words);
  for (const auto& [key, words] :
       {std::pair("link", flags.link), {"program", flags.program}, {"bolt", flags.bolt}}) {
    if (!words.empty()) json[key] = join(words);
  }
  const auto& [toolchain, files, profiled, replaces] = flags.second;
  if (files.empty()) return;
  Json& second =
      json["second_compiler"] = {{"toolchain", toolchain}, {"profiled", profiled}, {"replaces", replaces}};
  for (const auto& [file, words] : files) second["files"][file] = join(words);
}

void to_json(Json& json, const Winner& winner) {
  json = winner.configuration;
  json["compiler_version"] = winner.compiler_version;
  if (!winner.second_version.empty()) json["second_compiler_version"] = winner.second_version;
  if (!winner.modules.empty()) json["modules"] = winner.modules;
  json["flags"] = winner.flags;
  if (winner.keeps_semantics) json["flags"]["semantics"] = Json::object();
  for (const auto& [language, words] : winner.flags.semantics)
    json["flags"]["semantics"][std::string(name_of(language))] = join(words);
  if (!winner.values.empty()) json["values"] = winner.values;
  if (!winner.contributions.empty()) json["worth"] = winner.contributions;
  if (!winner.profile.empty()) json["profile"] = winner.profile;
  if (!winner.profiled.empty()) json["profiled"] = winner.profiled;
  json["replaces"] = winner.flags.replaces;
  const Conventions& usual = winner.conventions;
  json["project"] = {{"family", name_of(usual.family)},
                     {"level", usual.level},
                     {"arch", usual.arch},
                     {"probes", usual.probes}};
  for (const auto& [key, words] : {std::pair("special", &usual.special),
                                   {"own_target", &usual.own_target},
                                   {"like_debug", &usual.like_debug},
                                   {"generators", &usual.generators}}) {
    if (!words->empty()) json["project"][key] = *words;
  }
  if (usual.only_executables) json["project"]["only_executables"] = true;
  if (usual.builds_while_configuring) json["project"]["builds_while_configuring"] = true;
}

void to_json(Json& json, const LockEntry& entry) {
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
  const auto& [estimate, low, high] = entry.speedup;
  json = {{"status", entry.winner ? "improved" : "no-gain"},
          {"speedup", Speedup{rounded(estimate), rounded(low), rounded(high)}},
          {"verified", entry.verified},
          {"winner", entry.winner ? Json(*entry.winner) : Json()},
          {"processor", entry.processor},
          {"settings", entry.settings}};
  if (!entry.variant.empty()) json["variant"] = entry.variant;
}

std::string lock_key(const std::string& type, const Values& variant) {
  return variant.empty() ? type : type + "+" + hash_of(describe(variant)).substr(0, 8);
}

std::string subject_of(const LockEntry& entry) {
  return entry.variant.empty() ? entry.type
                               : entry.processor.type() + " with " + printable(describe(entry.variant));
}

std::optional<LockEntry> entry_for(const std::vector<LockEntry>& entries, const std::string& type) {
  const auto entry = std::ranges::find(entries, type, &LockEntry::type);
  return entry != entries.end() ? std::optional(*entry) : std::nullopt;
}

std::vector<fs::path> profiles_of(const fs::path& root, const LockEntry& entry) {
  if (!entry.winner || entry.winner->profile.empty()) return {};
  return {root / profiles_folder / entry.winner->profile};
}

std::string profile_name(const std::string& type, const std::vector<fs::path>& folders) {
  Hasher content;
  for (const fs::path& file : files_in(folders)) content.add_field(file.filename().string()).add_file(file);
  return type + "-" + content.digest().substr(0, 8);
}

std::vector<LockEntry> read_lock_file(const fs::path& file) {
  const Json document = read_document(file);
  std::vector<LockEntry> entries;
  for (const auto& item : document["processors"].items()) {
    const std::string origin = fmt::format("{}, entry \"{}\"", file.string(), printable(item.key()));
    // The type becomes part of a folder's name.
    if (contains(item.key(), "/") || item.key().starts_with('.'))
      throw UsageError(origin + ": that is no processor type");
    try {
      const Json& json = item.value();
      const Json& speedup = json.at("speedup");
      entries.push_back({.type = item.key(),
                         .processor = json.at("processor"),
                         .speedup = {speedup.at("estimate"), speedup.at("low"), speedup.at("high")},
                         .verified = json.at("verified"),
                         .settings = parse_settings(json.at("settings"), origin),
                         .variant = json.value("variant", Values())});
      if (!json.at("winner").is_null()) entries.back().winner = parse_winner(json["winner"], origin);
    } catch (const Json::exception& error) {
      throw UsageError(fmt::format("{}: {}", origin, message_of(error)));
    }
  }
  return entries;
}

void write_lock(const fs::path& root, LockEntry& entry, const std::vector<fs::path>& profiles) {
  Json document = read_document(root / lock_file);
  if (entry.winner && !profiles.empty()) entry.winner->profile = store_profiles(root, entry, profiles);
  auto processors = document["processors"].get<std::map<std::string, Json>>();
  if (const Json fresh = entry; std::exchange(processors[entry.type], fresh) != fresh) {
    document["processors"] = processors;
    write_atomically(root / lock_file, dump_json(document) + "\n");
  }

  const std::vector<LockEntry> entries = read_lock(root);
  for (const fs::path& folder : list_folder(root / profiles_folder)) {
    const auto uses_it = [&](const LockEntry& each) {
      return each.winner && each.winner->profile == folder.filename();
    };
    if (folder.filename().string().starts_with(entry.type + "-") && std::ranges::none_of(entries, uses_it))
      remove_tree(folder);
  }
  std::error_code not_empty;
  fs::remove(root / profiles_folder, not_empty);
}

Processor processor_named(const std::string& name, const std::vector<Processor>& known) {
  std::map<std::string, Processor> matches;
  std::set<std::string> types;
  for (const Processor& processor : known) {
    types.insert(processor.type());
    if (processor.type().starts_with(lowercase(name))) matches.emplace(processor.type(), processor);
  }
  if (matches.size() == 1) return matches.begin()->second;
  throw UsageError(fmt::format("--processor {} names {} processor type; the known ones are: {}",
                               printable(name), matches.empty() ? "no known" : "more than one",
                               join(types, ", ")));
}

}  // namespace autobuild
