#include "effects.h"

namespace {

struct LowPass : Effect {
  double smoothing, level = 0;
  explicit LowPass(double amount) : smoothing(amount) {}
  double process(double sample) override { return level += smoothing * (sample - level); }
};

struct Echo : Effect {
  double line[512] = {};
  int delay, at = 0;
  explicit Echo(int samples) : delay(samples) {}
  double process(double sample) override {
    double mixed = sample + 0.4 * line[at];
    line[at] = mixed;
    if (++at == delay) at = 0;
    return mixed;
  }
};

struct Limiter : Effect {
  double ceiling;
  explicit Limiter(double limit) : ceiling(limit) {}
  double process(double sample) override {
    if (sample > ceiling) return ceiling;
    return sample < -ceiling ? -ceiling : sample;
  }
};

}  // namespace

Effect* make_low_pass(double smoothing) { return new LowPass(smoothing); }
Effect* make_echo(int delay) { return new Echo(delay); }
Effect* make_limiter(double ceiling) { return new Limiter(ceiling); }
