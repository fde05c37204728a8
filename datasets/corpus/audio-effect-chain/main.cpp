// Mixes noise through several tracks of audio effects, with one virtual call per effect and sample.
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

#include "effects.h"

constexpr int kSamples = 1100000, kTracks = 6;

static std::uint32_t next_random() {
  static std::uint32_t state = 1081298235u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

static double uniform() { return next_random() / 4294967296.0; }

int main() {
  std::vector<std::unique_ptr<Effect>> tracks[kTracks];
  for (auto& track : tracks) {
    for (int stage = 1 + rnd(3); stage > 0; stage--) {
      track.emplace_back(make_low_pass(0.3 + 0.6 * uniform()));
      if (rnd(3)) track.emplace_back(make_echo(50 + rnd(400)));
    }
    track.emplace_back(make_limiter(0.6));
  }
  double energy = 0;
  for (int i = 0; i < kSamples; i++) {
    double input = uniform() - 0.5, mix = 0;
    for (const auto& track : tracks) {
      double sample = input;
      for (const auto& effect : track) sample = effect->process(sample);
      mix += sample;
    }
    energy += mix * mix;
  }
  std::printf("mean power %.7f\n", energy / kSamples);
}
