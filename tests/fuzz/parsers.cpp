// Feeds any text to the parsers that read other programs' commands and output.

#include "compilers/wrapper/response_file.hpp"
#include "compilers/wrapper/rewrite.hpp"
#include "tuner/verification/masks.hpp"

using namespace autobuild;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view text(data, size);
  const Words words = parse_response_text(text);
  if (parse_response_text(to_response_text(words)) != words) std::abort();
  rewrite(parse_command_line(words, Language::c), Language::c, {.profile = {ProfileMode::use, ""}}, "/");

  const size_t half = size / 2;
  Masks masks;
  masks.learn(text.substr(0, half), text.substr(half), true);
  masks.learn(text.substr(half), text.substr(0, half), false);
  masks.learn_from_wording(text);
  masks.examples();
  return 0;
}
