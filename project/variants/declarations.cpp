#include "project/variants/declarations.hpp"

#include <cmath>
#include <numeric>

#include "project/settings/entry.hpp"

namespace autobuild {
namespace {

constexpr size_t most_values = 200;
constexpr size_t most_inputs = 8;
constexpr size_t most_workers = 8;
constexpr int range_steps = 16;
constexpr double largest_number = 1e15;

const Words& kind_names() {
  static const Words names = split("native openmp opencl cuda jvm");
  return names;
}

void require_name(const std::string& name, const Entry& entry) {
  if (!is_name(name))
    throw UsageError(entry.place() + ": a name is letters, digits and _, and begins with no digit");
  if (matches_any(name, "platform cores"))
    throw UsageError(fmt::format("{}: the name \"{}\" is taken; choose another", entry.place(), name));
}

double number_of(const Entry& entry) {
  const auto number = entry.value().is_number() ? entry.value().get<double>()
                                                : parse_number(entry.value().is_string() ? entry.text() : "");
  if (!number || std::abs(*number) > largest_number) entry.must_be("a number, of at most 1e15");
  return *number;
}

std::string word_of(const Entry& entry) {
  if (entry.value().is_structured() || entry.value().is_null()) entry.must_be("text or numbers");
  return entry.value().is_string() ? entry.text() : dump_json(entry.value());
}

Words values_of(const Entry& entry) {
  Words values;
  for (const Entry& item : entry.items(most_values)) {
    if (is_among(word_of(item), values)) entry.must_be("values that differ from each other");
    values.push_back(word_of(item));
  }
  if (values.empty()) throw UsageError(entry.place() + " is empty; it needs at least one value");
  return values;
}

Range parse_range(const Entry& entry) {
  const auto min = entry["min"];
  const auto max = entry["max"];
  if (!min || !max) entry.must_be(R"(a list, or a range with "min" and "max")");
  Range range{number_of(*min), number_of(*max)};
  if (range.min > range.max) {
    throw UsageError(fmt::format(R"({} is an empty range: "min" is {}, and "max" is {})", entry.place(),
                                 number_text(range.min), number_text(range.max)));
  }
  // A range such as 1 to 1e6 has whole numbers, but 0 to 1 is hardly meant to.
  const auto is_whole = [](const Entry& end) {
    const double number = number_of(end);
    return number == std::round(number) && (!end.value().is_number_float() || std::abs(number) >= 1000);
  };
  range.whole = entry["whole"] ? entry["whole"]->flag() : is_whole(*min) && is_whole(*max);
  if (range.whole && (range.min != std::round(range.min) || range.max != std::round(range.max)))
    entry.must_be("a range with whole ends");
  if (const auto scale = entry["scale"]) {
    const std::string word = lowercase(scale->command());
    if (!matches_any(word, "log linear")) scale->must_be(R"("log" or "linear")");
    range.logarithmic = word == "log";
    if (range.logarithmic && range.min <= 0) min->must_be(R"(above zero for the "log" scale)");
  }
  return range;
}

Words steps_of(const Entry& entry) {
  entry.allow_only("min max scale step whole default");
  Range range = parse_range(entry);
  const double span = range.max - range.min;
  double step = range.logarithmic ? 2 : range.whole ? std::ceil(span / range_steps) : span / range_steps;
  if (const auto given = entry["step"]) {
    step = number_of(*given);
    if (step <= (range.logarithmic ? 1 : 0))
      given->must_be(range.logarithmic ? "a factor above 1" : "a number above zero");
    range.whole = range.whole && (range.logarithmic || step == std::round(step));
  }
  Words values;
  const auto add = [&](double value) {
    const std::string text = number_text(range.whole ? std::round(value) : value);
    if (!is_among(text, values)) values.push_back(text);
  };
  if (const auto usual = entry["default"]) add(number_of(*usual));
  double value = range.min;
  for (size_t count = 1; value < range.max; value = range.logarithmic ? value * step : value + step) {
    if (++count > most_values)
      throw UsageError(fmt::format("{} has more than the limit of {} values", entry.place(), most_values));
    add(value);
  }
  if (!entry["step"] || number_text(value) == number_text(range.max)) add(range.max);
  return values;
}

Variant parse_variant(const std::string& name, const Entry& entry, const std::string& platform) {
  require_name(name, entry);
  Variant variant{.name = name, .platform = platform};
  const auto shares = entry["shares"];
  if (!shares) {
    variant.values = entry.value().is_object() ? steps_of(entry) : values_of(entry);
    return variant;
  }
  entry.allow_only("shares");
  variant.workers = values_of(*shares);
  if (variant.workers.size() < 2 || variant.workers.size() > most_workers)
    shares->must_be(R"(the names of two to eight workers, such as ["host", "device"])");
  for (const std::string& worker : variant.workers) require_name(worker, *shares);
  variant.values = {shares_text(std::vector<double>(variant.workers.size(), 1))};
  return variant;
}

void parse_variants(const Entry& owner, const std::string& platform, Declarations& declared) {
  const auto variants = owner["variants"];
  if (!variants || variants->value().empty()) return;
  for (const auto& [name, entry] : variants->members("an object of names and their values"))
    declared.variants.push_back(parse_variant(name, entry, platform));
}

Input parse_input(const std::string& name, const Entry& entry) {
  require_name(name, entry);
  Input input{.name = name};
  if (!entry.value().is_object()) {
    input.categories = values_of(entry);
    input.usual = input.categories.front();
  } else if (const auto files = entry["files"]) {
    entry.allow_only("files properties default");
    input.files = files->paths();
    if (input.files.empty()) throw UsageError(files->place() + " is empty; it needs at least one file");
    if (const auto properties = entry["properties"]) input.properties = properties->command();
    if (const auto usual = entry["default"]) input.usual = usual->text();
  } else {
    entry.allow_only("min max scale whole default files");
    input.range = parse_range(entry);
    input.usual = entry["default"] ? number_text(number_of(*entry["default"])) : input.range->at(0.5);
    if (const double usual = *parse_number(input.usual);
        entry["default"] && (usual < input.range->min || usual > input.range->max))
      entry["default"]->must_be(R"(between "min" and "max")");
  }
  input.has_default = entry.value().is_object() && entry["default"];
  return input;
}

PlatformKind kind_of(const Platform& platform, const std::optional<Entry>& given) {
  std::string word = lowercase(given ? given->command() : platform.name);
  const Words words = split(platform.build + " " + platform.run, " /;&|()");
  if (!given && is_among("java", words)) word = "jvm";
  if (!given && is_among("nvcc", words)) word = "cuda";
  const auto found = std::ranges::find(kind_names(), word);
  if (found != kind_names().end()) return static_cast<PlatformKind>(found - kind_names().begin());
  if (given) given->must_be("one of " + join(kind_names(), ", "));
  return PlatformKind::native;
}

Platform parse_platform(const std::string& name, const Entry& entry) {
  entry.allow_only("kind configure build run launcher env test variants place warmup");
  if (name.empty() || contains(name, ",")) throw UsageError(entry.place() + " needs a name, without a comma");
  const auto command = [&](const char* key) {
    return entry[key] ? std::optional(entry[key]->command()) : std::nullopt;
  };
  Platform platform{.name = name,
                    .configure = command("configure"),
                    .build = command("build").value_or(""),
                    .run = command("run").value_or(""),
                    .launcher = command("launcher"),
                    .env = entry["env"] ? entry["env"]->environment() : Environment(),
                    .test = command("test").value_or("")};
  platform.kind = kind_of(platform, entry["kind"]);
  const bool has_device = platform.kind == PlatformKind::opencl || platform.kind == PlatformKind::cuda;
  platform.place = command("place").value_or(has_device ? "device" : "host");
  platform.warmup = has_device || platform.kind == PlatformKind::jvm ? 1 : 0;
  if (const auto warmup = entry["warmup"]) {
    if (!warmup->value().is_number_unsigned() || warmup->value() > 100) warmup->must_be("0 to 100 runs");
    platform.warmup = warmup->value();
  }
  return platform;
}

// A platform's own variant may share its name with another platform's, and with nothing else.
void require_distinct(const Declarations& declared, const Entry& settings) {
  std::multimap<std::string, std::string> owners;
  const auto add = [&](const std::string& name, const std::string& platform) {
    for (auto [at, end] = owners.equal_range(name); at != end; ++at) {
      if (platform.empty() || at->second.empty() || platform == at->second)
        throw UsageError(fmt::format("{}: \"{}\" is declared twice", settings.place(), name));
    }
    owners.emplace(name, platform);
  };
  for (const Input& input : declared.inputs) add(input.name, "");
  for (const Variant& variant : declared.variants) {
    add(variant.name, variant.platform);
    for (const std::string& worker : variant.workers) add(worker, variant.platform);
  }
}

}  // namespace

std::string name_of(PlatformKind kind) { return kind_names().at(static_cast<size_t>(kind)); }

std::string Range::at(double share) const {
  const double value = logarithmic ? min * std::pow(max / min, share) : min + share * (max - min);
  return number_text(std::clamp(whole ? std::round(value) : value, min, max));
}

std::string shares_text(const std::vector<double>& shares) {
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  Words parts;
  double sum = 0;
  for (const double share : shares) {
    const double before = std::round(1000 * sum / total);
    sum += share;
    parts.push_back(number_text((std::round(1000 * sum / total) - before) / 1000));
  }
  return join(parts, ",");
}

Declarations parse_declarations(const Entry& settings) {
  Declarations declared;
  Json source = Json::object();
  for (const char* key : {"variants", "platforms", "constraints", "inputs"}) {
    if (settings[key] && !settings[key]->value().empty()) source[key] = settings[key]->value();
  }
  if (source.empty()) return declared;
  declared.source = std::make_shared<const Json>(source);

  parse_variants(settings, "", declared);
  if (source.contains("platforms")) {
    for (const auto& [name, entry] :
         settings["platforms"]->members("an object of names and their commands")) {
      declared.platforms.push_back(parse_platform(name, entry));
      parse_variants(entry, name, declared);
    }
  }
  if (source.contains("inputs")) {
    for (const auto& [name, entry] : settings["inputs"]->members("an object of names and their ranges"))
      declared.inputs.push_back(parse_input(name, entry));
    if (declared.inputs.size() > most_inputs)
      throw UsageError(
          fmt::format("{} has more than the limit of {}", settings["inputs"]->place(), most_inputs));
  }
  require_distinct(declared, settings);
  if (!source.contains("constraints")) return declared;
  Words names{platform_variant};
  for (const Variant& variant : declared.variants) names.push_back(variant.name);
  Words words;
  for (const Variant& variant : declared.variants) append(words, variant.values);
  for (const Platform& platform : declared.platforms) words.push_back(platform.name);
  for (const Input& input : declared.inputs) {
    if (!is_among(input.name, words)) names.push_back(input.name + (input.files.empty() ? "" : "."));
  }
  for (const Input& input : declared.inputs) append(words, input.categories);
  for (const Entry& entry : settings["constraints"]->items(most_values))
    declared.constraints.emplace_back(entry.text(), names, words, entry.place());
  return declared;
}

}  // namespace autobuild
