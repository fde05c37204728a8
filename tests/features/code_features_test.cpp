#include "features/code_features.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <rapidcheck.h>

#include "features/machine_loops.hpp"
#include "support/files/files.hpp"
#include "support/process/process.hpp"

using namespace autobuild;

namespace {

// Each instruction takes one byte, and a number in it is the place of a jump's target.
std::string listing_of(const Words& instructions) {
  std::string text = "0000000000001000 <f>:\n";
  for (size_t place = 0; place < instructions.size(); ++place) {
    const Words words = split(instructions[place]);
    const bool jumps = words.size() == 2 && std::isdigit(words[1][0]) != 0;
    text += fmt::format(
        "    {:x}:      \t{}\n", 0x1000 + place,
        jumps ? fmt::format("{}\t{:#x} <f>", words[0], 0x1000 + std::stoi(words[1])) : instructions[place]);
  }
  return text;
}

std::string depths_in(const Words& instructions) {
  std::string depths(instructions.size(), '-');
  for (const auto& [address, depth] : find_loop_nests(read_listing(listing_of(instructions))).depths)
    depths.at(address - 0x1000) = static_cast<char>('0' + depth);
  return depths;
}

CodeFeatures compiled(const std::string& flags) {
  const TemporaryDirectory folder;
  write_file(folder.path() / "main.c", R"(
    float a[64][512], b[64][512];
    void scale(void) { for (int i = 1; i < 64; i++) for (int j = 0; j < 512; j++) a[i][j] = a[i - 1][j] * b[i][j]; }
    int main(void) {})");
  REQUIRE(capture({.argv = shell("gcc main.c -o app " + flags), .directory = folder.path()}).exit.ok());
  return describe_code({{"scale", {disassemble(folder.path() / "app", {"scale"}).at("scale")}}},
                       folder.path())
      .at("scale");
}

}  // namespace

TEST_CASE("loops come from the control flow, and not from the order of the code") {
  CHECK(depths_in({"incl %eax", "incl %ebx", "incl %ecx", "jne 2", "jne 1", "retq"}) == "012210");
  // A rare path after the end jumps back, and closes no loop.
  CHECK(depths_in({"je 4", "incl %eax", "retq", "nopl (%rax)", "decl %eax", "jmp 1"}) == "000-00");
  // The same path belongs to the loop that it leaves and rejoins.
  CHECK(depths_in({"je 3", "jne 0", "retq", "callq 900", "jmp 1"}) == "11011");
  // An interpreter's cases are reached only through its jump table.
  CHECK(depths_in({"incl %eax", "jmpq *%rax", "decl %eax", "jmp 1", "retq"}) == "01110");
}

TEST_CASE("an instruction lies in a loop exactly if it can be reached, and can then reach itself") {
  CHECK(rc::check([] {
    const auto size = *rc::gen::inRange<size_t>(1, 14);
    Words instructions;
    std::vector reaches(size + 1, std::vector<bool>(size + 1));
    for (size_t place = 0; place < size; ++place) {
      const auto target = *rc::gen::inRange<size_t>(0, size);
      const bool jumps = *rc::gen::arbitrary<bool>();
      instructions.push_back(jumps ? fmt::format("jne {}", target) : "incl %eax");
      reaches[place][place + 1] = true;
      if (jumps) reaches[place][target] = true;
    }
    for (size_t via = 0; via < size; ++via) {
      for (size_t from = 0; from < size; ++from) {
        for (size_t to = 0; to < size; ++to)
          reaches[from][to] = reaches[from][to] || (reaches[from][via] && reaches[via][to]);
      }
    }
    const std::string depths = depths_in(instructions);
    for (size_t place = 0; place < size; ++place)
      RC_ASSERT((depths[place] != '0') == static_cast<bool>(reaches[place][place]));
  }));
}

TEST_CASE("an instruction in a loop weighs eight times as much, and a spill is no access to data") {
  const TemporaryDirectory folder;
  const std::string text =
      listing_of({"callq 900", "movq %rax, 0x8(%rsp)", "addl (%rdi), %eax", "jne 1", "retq"});
  const CodeFeatures features = describe_code({{"f", {text}}}, folder.path()).at("f");
  CHECK(features.at("call") == doctest::Approx(1.0 / 26));
  CHECK(features.at("stack") == doctest::Approx(8.0 / 26));
  CHECK(features.at("memory") == doctest::Approx(8.0 / 26));
  CHECK(features.at("loops") == 1);
}

TEST_CASE("functions that share a name each count with their own loops") {
  const TemporaryDirectory folder;
  const std::string text = listing_of({"incl %eax", "jne 0", "retq"});
  CHECK(describe_code({{"f", {text + replace_all(text, "100", "200")}}}, folder.path()).at("f").at("loops") ==
        2);
}

TEST_CASE("vectorising a loop shows in its width, and in fewer cycles for each byte") {
  const CodeFeatures scalar = compiled("-O1");
  const CodeFeatures vector = compiled("-O3 -fno-loop-unroll-and-jam");
  CHECK(scalar.at("depth") == 2);
  CHECK(scalar.at("vector_bits") == 0);
  CHECK(vector.at("vector_bits") == 128);
  CHECK(vector.at("vector_loops") == 1);
  CHECK(vector.at("log_cycles_per_byte") < scalar.at("log_cycles_per_byte") - 1);
}

TEST_CASE("Arm's fixed and scalable vectors are vector arithmetic") {
  CHECK(is_vector_arithmetic("fmla v0.2d, v1.2d, v2.2d"));
  CHECK(is_vector_arithmetic("fmla z0.d, p0/m, z1.d, z2.d"));
  CHECK_FALSE(is_vector_arithmetic("fmadd d0, d1, d2, d0"));
}
