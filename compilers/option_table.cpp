#include "compilers/option_table.hpp"

namespace autobuild {
namespace {

constexpr OptionRow everywhere(std::string_view option, std::string_view value, std::string_view flags,
                               Use use) {
  return {.option = option, .value = value, .gcc = {flags}, .clang = {flags}, .flang = {flags}, .use = use};
}

constexpr OptionRow vector_width(std::string_view bits, std::string_view flag, std::string_view isa) {
  OptionRow row = everywhere("vector-width", bits, flag, Use::searched);
  row.needs_option = "target";
  row.needs_isa = isa;
  return row;
}

constexpr std::array table{
    everywhere("level", "O2", "-O2", Use::required),
    everywhere("level", "O3", "-O3", Use::required),
    OptionRow{.option = "target",
              .value = "host",
              .gcc = {"{target}"},
              .clang = {"{target}"},
              .flang = {"{target}"},
              .replaces = "-march=* -mtune=* -mcpu=*",
              .changes_rounding = true},
    vector_width("128", "-mprefer-vector-width=128", "avx"),
    // Without AVX-512, 256 bits is what the compilers choose anyway.
    vector_width("256", "-mprefer-vector-width=256", "avx512f"),
    vector_width("512", "-mprefer-vector-width=512", "avx512f"),
    // Clang unrolls from -O2, so its other choice is not to.
    OptionRow{.option = "unroll", .value = "on", .gcc = {"-funroll-loops"}, .flang = {"-funroll-loops"}},
    OptionRow{.option = "unroll", .value = "off", .clang = {"-fno-unroll-loops"}},
    OptionRow{.option = "lto",
              .value = "on",
              .gcc = {"-flto=auto", "", 10},
              .clang = {"-flto", "-fuse-ld=lld"},
              .flang = {"-flto", "-fuse-ld=lld"},
              .replaces = "-fuse-ld=*",
              .whole_program = true},
    OptionRow{.option = "polly", .value = "on", .clang = {"-mllvm -polly"}, .flang = {"-mllvm -polly"}},
    // The wrapper adds the profile's path. These flags let a profile survive a move and an edit:
    // by default both compilers identify a static function by its file's full path.
    OptionRow{
        .option = "pgo",
        .value = "on",
        .gcc = {"--param=profile-func-internal-id=1 -Wno-coverage-mismatch -Wno-missing-profile", "", 11},
        .clang = {"-mllvm -static-func-full-module-prefix=false -Wno-backend-plugin"},
        .flang = {"-mllvm -static-func-full-module-prefix=false"},
        .whole_program = true},
    OptionRow{.option = "contract",
              .value = "off",
              .gcc = {"-ffp-contract=off"},
              .clang = {"-ffp-contract=off"},
              .flang = {"-ffp-contract=off"},
              .use = Use::repair,
              .replaces = "-ffp-contract=*"},
};

}  // namespace

std::span<const OptionRow> option_table() { return table; }

std::vector<const OptionRow*> rows_of(const Configuration& configuration) {
  std::vector<const OptionRow*> rows;
  for (const OptionRow& row : table) {
    const auto chosen = configuration.options.find(std::string(row.option));
    if (chosen != configuration.options.end() && chosen->second == row.value) rows.push_back(&row);
  }
  return rows;
}

}  // namespace autobuild
