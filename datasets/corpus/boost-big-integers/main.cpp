// Tests large odd numbers for primality with Fermat's little theorem.
#include <boost/multiprecision/cpp_int.hpp>
#include <cstdio>

enum { ROUNDS = 100 };
using boost::multiprecision::cpp_int;

int main() {
  cpp_int candidate = (cpp_int(1) << 521) - 1;
  unsigned digest = 0;
  for (int round = 0; round < ROUNDS; round++, candidate += 2) {
    const cpp_int residue = powm(cpp_int(3), cpp_int(candidate - 1), candidate);
    digest = digest * 31 + integer_modulus(residue, 1000003U);
  }
  std::printf("%u\n", digest);
}
