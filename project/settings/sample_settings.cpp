#include "project/settings/sample_settings.hpp"

#include "project/settings/entry.hpp"
#include "project/variants/placeholders.hpp"

namespace autobuild {

double parse_fraction(const std::string& text, const std::string& origin) {
  const bool percent = text.ends_with('%');
  const double fraction =
      parse_number(trim(text.substr(0, text.size() - (percent ? 1 : 0)))).value_or(0) / (percent ? 100 : 1);
  if (fraction > 0 && fraction <= 1) return fraction;
  throw UsageError(fmt::format("{} must be above 0 and at most 1, such as 0.1 or 10%, not \"{}\"", origin,
                               printable(text, 60)));
}

SampleSettings parse_sample_settings(const Entry& entry) {
  const auto fraction_of = [](const Entry& each) {
    return parse_fraction(each.value().is_string() ? each.command() : dump_json(each.value(), -1),
                          each.place());
  };
  if (!entry.value().is_object()) {
    const std::string text = entry.value().is_string() ? entry.command() : "";
    const bool is_command = text.find_first_not_of("0123456789.,%eE+- ") != std::string::npos;
    return is_command ? SampleSettings{.run = text} : SampleSettings{.fraction = fraction_of(entry)};
  }
  entry.allow_only("fraction sampler samplers");
  SampleSettings sample;
  if (const auto value = entry["fraction"]) sample.fraction = fraction_of(*value);
  if (const auto value = entry["sampler"]) sample.sampler = sampler_named(value->command(), value->place());
  if (const auto samplers = entry["samplers"]) {
    for (const auto& [value, name] : samplers->members(R"(an object such as {"dia": "diagonal-align"})"))
      sample.samplers[value] = sampler_named(name.command(), name.place());
  }
  return sample;
}

void to_json(Json& json, const SampleSettings& sample) {
  json = sample.run.empty() ? Json{{"fraction", sample.fraction}} : Json(sample.run);
  if (sample.sampler) json["sampler"] = name_of(*sample.sampler);
  for (const auto& [value, sampler] : sample.samplers) json["samplers"][value] = name_of(sampler);
}

}  // namespace autobuild
