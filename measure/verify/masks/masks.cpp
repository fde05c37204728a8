#include "measure/verify/masks/masks.hpp"

namespace autobuild {

void Masks::add(size_t line, const LineMask& mask) {
  if (mask.tokens.empty() && !mask.optional) return;
  LineMask& known = lines_[line];
  known.tokens.insert(known.tokens.end(), mask.tokens.begin(), mask.tokens.end());
  std::ranges::sort(known.tokens);
  known.tokens.erase(std::unique(known.tokens.begin(), known.tokens.end()), known.tokens.end());
  known.reworded = known.reworded || mask.reworded;
  known.optional = known.optional || mask.optional;
}

void Masks::allow_extra(const std::string& line) {
  constexpr size_t most_shapes = 10000;
  if (extra_shapes_.size() < most_shapes) extra_shapes_.insert(parse_line(line).shape);
}

std::string report_key(const std::string& line) {
  const ParsedLine parsed = parse_line(line);
  return parsed.shape + std::string(parsed.figures.empty() ? "" : parsed.figures.front().text);
}

void Masks::add_report(const std::string& line, const LineMask& mask) {
  reports_[report_key(line)] = {line, mask};
  reports_hold_results_ = reports_hold_results_ || parse_line(line).figures.size() > 1 + mask.tokens.size();
}

const std::pair<std::string, LineMask>* Masks::report_like(const std::string& line) const {
  const auto report = reports_.find(report_key(line));
  return report != reports_.end() ? &report->second : nullptr;
}

const LineMask* Masks::of(size_t line) const {
  const auto mask = lines_.find(line);
  return mask != lines_.end() ? &mask->second : nullptr;
}

bool Masks::allows_extra(const std::string& line) const {
  return !extra_shapes_.empty() && extra_shapes_.contains(parse_line(line).shape);
}

LineMask mask_over(std::string_view line, const std::vector<std::string_view>& parts) {
  LineMask mask;
  for (uint32_t position = 0; const Token& token : tokens_of(line)) {
    const auto overlaps = [&](std::string_view part) {
      return part.begin() < token.text.end() && token.text.begin() < part.end();
    };
    if (std::ranges::any_of(parts, overlaps)) mask.tokens.push_back(position);
    ++position;
  }
  return mask;
}

std::string show_mask(std::string_view line, const LineMask& mask) {
  if (mask.optional) return "[" + printable(join(split(line)), 60) + "], printed when the clock says so";
  const Tokens tokens = tokens_of(line);
  std::string text;
  const char* done = line.data();
  for (size_t position = 0; position < tokens.size(); ++position) {
    const std::string_view token = tokens[position].text;
    // Tokens that touch share their brackets.
    const bool continues = position > 0 && mask.covers(position - 1) && done == token.data();
    text.append(done, token.data() - done);
    if (mask.covers(position) && continues) text.pop_back();
    text += mask.covers(position) ? (continues ? "" : "[") + std::string(token) + "]" : std::string(token);
    done = token.data() + token.size();
  }
  return printable(join(split(text)), 100);
}

}  // namespace autobuild
