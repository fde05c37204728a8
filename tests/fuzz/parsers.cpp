// Feeds any text to the parsers that read other programs' commands and output.

#include "compilers/wrapper/commands/response_file.hpp"
#include "compilers/wrapper/rewriting/rewrite.hpp"
#include "measure/verify/comparison.hpp"
#include "measure/verify/masks/build_banner.hpp"
#include "measure/verify/masks/evidence.hpp"

using namespace autobuild;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view text(data, size);
  const Words words = parse_response_text(text);
  if (parse_response_text(to_response_text(words)) != words) std::abort();
  rewrite(parse_command_line(words, Language::c), Language::c, {.profile = {ProfileMode::use, ""}}, "/");

  const std::string first(text.substr(0, size / 2));
  const std::string second(text.substr(size / 2));
  const LineMask mask = weigh_evidence({first, {second}, second, second, first}, {}).mask;
  show_mask(first, mask);
  tolerance_needed(first, second, {}, &mask);
  BuildBanner({.banners = {"gcc 12.2.0"}, .levels = {"-O2"}}).mask_of(text);
  return 0;
}
