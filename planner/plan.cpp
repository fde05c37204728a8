#include "planner/plan.hpp"

#include <fmt/core.h>

#include <cmath>

#include "lock/locked.hpp"
#include "planner/learn/tree_fitting.hpp"
#include "project/settings/entry.hpp"
#include "project/variants/resolution.hpp"
#include "selector/model/similarity.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

constexpr int plan_version = 1;
constexpr size_t most_probes = 2000;
constexpr size_t most_items = 1000;

double rounded(double value) { return *parse_number(fmt::format("{:.4g}", value)); }

// A value is written as a JSON number if reading it back gives the same text.
Json values_document(const Values& values) {
  Json json = Json::object();
  for (const auto& [name, value] : values) {
    const Json number = parse_number(value) ? Json::parse(value, nullptr, false) : Json();
    json[name] = number.is_number() && number.dump() == value ? number : Json(value);
  }
  return json;
}

Json tree_document(const Tree& tree, const std::vector<Values>& variants) {
  if (tree.is_leaf()) return {{"run", values_document(variants.at(tree.variant))}};
  Json json{{"if", tree.subject}};
  json[tree.category ? "is" : "below"] = tree.category ? Json(*tree.category) : Json(tree.below);
  json["then"] = tree_document(tree.branches[0], variants);
  json["else"] = tree_document(tree.branches[1], variants);
  return json;
}

Entry required(const Entry& entry, const std::string& key) {
  const std::optional<Entry> member = entry.value().is_object() ? entry[key] : std::nullopt;
  if (!member) entry.must_be("an object with \"" + key + "\"");
  return *member;
}

double positive(const Entry& entry) {
  if (!entry.value().is_number() || entry.value() <= 0) entry.must_be("a number above zero");
  return entry.value();
}

Tree parse_tree(const Entry& entry, const std::vector<Values>& variants, const Domain& domain) {
  entry.allow_only("run if is below then else");
  if (const auto run = entry["run"]) {
    const auto found = std::ranges::find(variants, run->environment());
    if (found == variants.end()) run->must_be("one of the plan's \"variants\"");
    return {.variant = static_cast<size_t>(found - variants.begin())};
  }
  Tree tree{.subject = join(split(required(entry, "if").text()), "")};
  if (const auto category = entry["is"]) {
    tree.category = category->value().is_string() ? category->text() : dump_json(category->value());
  } else {
    if (!required(entry, "below").value().is_number()) entry["below"]->must_be("a number");
    tree.below = entry["below"]->value();
  }
  const Words names = split(tree.subject, "*/");
  const auto is_axis = [&](const std::string& name) {
    const auto axis = std::ranges::find(domain.axes(), name, &Axis::name);
    return axis != domain.axes().end() &&
           (tree.category ? is_among(*tree.category, axis->categories) : axis->range.has_value());
  };
  const size_t signs = std::ranges::count_if(tree.subject, [](char c) { return c == '*' || c == '/'; });
  if (names.size() != signs + 1 || signs > (tree.category ? 0 : 1) || !std::ranges::all_of(names, is_axis))
    entry["if"]->must_be(
        tree.category ? fmt::format(R"(an input that has the category "{}")", printable(*tree.category))
                      : "a numeric input, or the product or ratio of two");
  for (const char* key : {"then", "else"})
    tree.branches.push_back(parse_tree(required(entry, key), variants, domain));
  return tree;
}

Json read_plan_document(const fs::path& root) {
  const fs::path file = root / plan_file;
  if (!fs::exists(file)) return {{"version", plan_version}, {"machines", Json::object()}};
  Json document = read_json(file);
  require_version(document, plan_version, plan_file);
  if (!document["machines"].is_object())
    throw UsageError(fmt::format("{}: \"machines\" must be an object", plan_file));
  return document;
}

std::string origin_of(const std::string& machine) {
  return fmt::format("{}, entry \"{}\"", plan_file, printable(machine));
}

// Lays out JSON so that whatever fits on a line stays on one, as does each item of a list.
std::string laid_out(const Json& json, const std::string& indent) {
  std::string line = dump_json(json, -1);
  if (!json.is_structured() || (line.size() + indent.size() <= 90 && !json.contains("then"))) return line;
  Words members;
  for (const auto& item : json.items()) {
    members.push_back(indent + "  " +
                      (json.is_array()
                           ? dump_json(item.value(), -1)
                           : dump_json(item.key()) + ": " + laid_out(item.value(), indent + "  ")));
  }
  return fmt::format("{}\n{}\n{}{}", line.front(), join(members, ",\n"), indent, line.back());
}

}  // namespace

Domain Plan::domain() const {
  std::vector<Values> inputs;
  inputs.reserve(probes.size());
  for (const Probe& probe : probes) inputs.push_back(probe.input);
  return {settings.declared.inputs, inputs};
}

bool Plan::allows(size_t variant, const Values& input) const {
  return is_allowed_on(settings, variants[variant], input);
}

void Plan::fit() {
  const Domain inputs = domain();
  tree = fit_tree(inputs, fit_curves(inputs, probes, variants.size()), factors,
                  std::bind_front(&Plan::allows, this));
}

std::vector<size_t> Plan::ranked_variants(const Values& input) const {
  const Domain inputs = domain();
  std::multimap<double, size_t> by_cost;
  for (size_t variant = 0; variant < variants.size(); ++variant) {
    if (allows(variant, input))
      by_cost.emplace(
          CostCurve(inputs, probes, variant).mean(inputs.coordinates(input)) + std::log(factors[variant]),
          variant);
  }
  std::vector<size_t> order;
  order.reserve(by_cost.size());
  for (const auto& [cost, variant] : by_cost) order.push_back(variant);
  return order;
}

size_t Plan::choose(const Values& input) const {
  if (const size_t pick = tree.choose(input); allows(pick, input)) return pick;
  const std::vector<size_t> others = ranked_variants(input);
  if (others.empty())
    throw UsageError(R"(the "constraints" allow none of the plan's variants on )" +
                     printable(describe(input)));
  return others.front();
}

std::string tuned_build_key(const Values& variant, const Winner& winner) {
  return hash_of(describe(variant) + Json(winner).dump());
}

std::string machine_name(const Processor& processor) {
  std::string name = processor.type();
  for (const std::string& model : processor.accelerators) name += "+" + lowercase(join(split(model), "-"));
  return name;
}

Json probes_document(const std::vector<Probe>& probes) {
  Json list = Json::array();
  for (const auto& [input, timings] : probes) {
    Json& json = list.emplace_back(Json{{"input", values_document(input)}, {"seconds", Json::object()}});
    for (const auto& [variant, timing] : timings) {
      json["seconds"][std::to_string(variant)] = rounded(timing.seconds);
      if (rounded(timing.cost) != rounded(timing.seconds))
        json["cost"][std::to_string(variant)] = rounded(timing.cost);
      if (timing.stopped) json["stopped"].push_back(variant);
    }
  }
  return list;
}

std::vector<Probe> parse_probes(const Json& json, size_t variants, const std::string& origin) {
  std::vector<Probe> probes;
  for (const Entry& entry : Entry(json, origin, "measurements").items(most_probes)) {
    Probe& probe = probes.emplace_back(Probe{required(entry, "input").environment(), {}});
    for (const auto& [key, seconds] : required(entry, "seconds").members("an object of variants' numbers")) {
      const double number = parse_number(key).value_or(-1);
      if (number < 0 || number >= static_cast<double>(variants))
        seconds.must_be("under the number of a variant");
      const auto variant = static_cast<size_t>(number);
      const std::optional<Entry> cost = entry["cost"] ? (*entry["cost"])[key] : std::nullopt;
      probe.timings[variant] = {positive(cost.value_or(seconds)), positive(seconds),
                                entry["stopped"] && is_among(Json(variant), entry["stopped"]->value())};
    }
    if (probe.timings.empty()) entry.must_be("a measurement of at least one variant");
  }
  return probes;
}

void to_json(Json& json, const Plan& plan) {
  json = {{"tree", tree_document(plan.tree, plan.variants)},
          {"variants", Json::array()},
          {"factors", Json::array()}};
  for (const Values& variant : plan.variants) json["variants"].push_back(values_document(variant));
  for (const double factor : plan.factors) json["factors"].push_back(rounded(factor));
  for (const Values& variant : plan.untuned) json["untuned"].push_back(values_document(variant));
  if (!plan.verified_builds.empty()) json["verified_builds"] = plan.verified_builds;
  json["verified"] = plan.verified;
  json["processor"] = plan.processor;
  json["settings"] = plan.settings;
  json["measurements"] = probes_document(plan.probes);
}

Plan parse_plan(const Json& json, const std::string& origin) {
  const Entry entry(json, origin, "");
  Plan plan{.settings = parse_settings(required(entry, "settings").value(), origin),
            .verified = required(entry, "verified").flag()};
  try {
    plan.processor = required(entry, "processor").value();
  } catch (const Json::exception&) {
    entry["processor"]->must_be("as autobuild wrote it");
  }
  for (const Entry& variant : required(entry, "variants").items(most_items))
    plan.variants.push_back(variant.environment());
  for (const Entry& variant : entry["untuned"] ? entry["untuned"]->items(most_items) : std::vector<Entry>())
    plan.untuned.push_back(variant.environment());
  if (const auto builds = entry["verified_builds"]) {
    for (const Entry& key : builds->items(most_items)) plan.verified_builds.push_back(key.text());
  }
  for (const Entry& factor : required(entry, "factors").items(most_items))
    plan.factors.push_back(positive(factor));
  if (plan.factors.size() != plan.variants.size()) entry["factors"]->must_be("one number for each variant");
  plan.probes = parse_probes(required(entry, "measurements").value(), plan.variants.size(), origin);
  if (plan.probes.empty()) entry["measurements"]->must_be("at least one");
  plan.tree = parse_tree(required(entry, "tree"), plan.variants, plan.domain());
  return plan;
}

fs::path find_plan_folder() { return nearest_folder_with(plan_file).value_or(fs::current_path()); }

std::vector<Plan> read_plans(const fs::path& root) {
  const Json document = read_plan_document(root);
  std::vector<Plan> plans;
  for (const auto& item : document["machines"].items())
    plans.push_back(parse_plan(item.value(), origin_of(item.key())));
  return plans;
}

Plan find_plan(const fs::path& root, const std::string& machine, const Processor& here) {
  const Json document = read_plan_document(root);
  const Json& machines = document["machines"];
  if (machines.empty())
    throw UsageError(fmt::format("there is no {} here; run `autobuild plan` first", plan_file));
  const std::string wanted = machine.empty() ? machine_name(here) : lowercase(machine);
  if (machines.contains(wanted)) return parse_plan(machines[wanted], origin_of(wanted));
  std::vector<Plan> plans = read_plans(root);
  std::vector<Processor> known;
  Words names;
  for (const Plan& plan : plans)
    known.push_back(plan.processor), names.push_back(machine_name(plan.processor));
  const std::string nearest = nearest_processor(here, known).type();
  std::erase_if(plans, [&](const Plan& plan) {
    return machine.empty() ? plan.processor.type() != nearest
                           : !machine_name(plan.processor).starts_with(wanted);
  });
  if (plans.size() == 1 || machine.empty()) return plans.front();
  throw UsageError(fmt::format("--processor {} names {} machine of the plan; it has {}", printable(machine),
                               plans.empty() ? "no" : "more than one", printable(join(names, ", "), 600)));
}

void write_plan(const fs::path& root, const Plan& plan) {
  Json document = read_plan_document(root);
  auto machines = document["machines"].get<std::map<std::string, Json>>();
  machines[machine_name(plan.processor)] = plan;
  document["machines"] = machines;
  write_atomically(root / plan_file, laid_out(document, "") + "\n");
}

}  // namespace autobuild
