// A library whose own function the program replaces, and which names one that exists nowhere.

#include <cmath>
#include <numeric>
#include <vector>

void never_installed();

int coefficient() { return 1; }

double evaluate(const std::vector<double>& values, bool scaled) {
  if (values.empty()) never_installed();
#ifdef __FMA__
  const double error = std::fma(values[0], values[1], -(values[0] * values[1]));
#else
  const double error = 0;
#endif
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) *
             (scaled ? coefficient() : 1) +
         1e20 * error;
}
