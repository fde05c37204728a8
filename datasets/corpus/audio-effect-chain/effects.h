// Audio effects that process one sample at a time.
#pragma once

struct Effect {
  virtual ~Effect() = default;
  virtual double process(double sample) = 0;
};

Effect* make_low_pass(double smoothing);
Effect* make_echo(int delay);
Effect* make_limiter(double ceiling);
