// Integrates a chain of weakly non-linear springs with a Runge-Kutta method.
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <cstdio>
#include <vector>

enum { ROUNDS = 5900, MASSES = 1000 };
using State = std::vector<double>;  // the positions, then the speeds

static double force(double stretch) { return stretch + 0.25 * stretch * stretch * stretch; }

static void springs(const State& now, State& change, double /*time*/) {
  for (int i = 1; i < MASSES - 1; i++) {
    change[i] = now[MASSES + i];
    change[MASSES + i] = force(now[i + 1] - now[i]) - force(now[i] - now[i - 1]);
  }
}

int main() {
  State state(2 * MASSES);
  for (int i = 1; i < MASSES - 1; i++) state[i] = 0.1 * drand48();
  boost::numeric::odeint::runge_kutta4<State> stepper;
  for (int round = 0; round < ROUNDS; round++) stepper.do_step(springs, state, 0, 0.01);
  std::printf("%.6e\n", state[MASSES / 2]);
}
