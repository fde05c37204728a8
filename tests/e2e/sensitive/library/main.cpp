// Only an argument makes the replaced function and the rounding matter.

#include <cstdio>
#include <vector>

double evaluate(const std::vector<double>& values, bool scaled);

int coefficient() { return 2; }

int main(int argc, char** /*argv*/) {
  std::vector<double> values(999, 1);
  for (size_t at = 0; argc > 1 && at < values.size(); ++at) values[at] /= static_cast<double>(at + 3) * 1.1;
  std::printf("%a\n", evaluate(values, argc > 1));
}
