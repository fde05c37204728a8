// Computes the spectrogram of a noisy sawtooth with a Stockham FFT and tracks its strongest bin.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kFrames = 6400, kSize = 1024;
constexpr double kPi = 3.14159265358979323846;

static std::uint32_t next_random() {
  static std::uint32_t state = 487375965u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

static double uniform() { return next_random() / 4294967296.0; }

struct Complex {
  double re, im;
};
static Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
static Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
static Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
using Signal = std::vector<Complex>;

static void transform(Signal& data, Signal& scratch, const Signal& roots) {
  for (int half = kSize / 2, stride = 1; half > 0; half /= 2, stride *= 2) {
    for (int p = 0; p < half; p++) {
      Complex root = roots[p * stride];
      for (int q = 0; q < stride; q++) {
        Complex a = data[q + stride * p], b = data[q + stride * (p + half)];
        scratch[q + stride * 2 * p] = a + b;
        scratch[q + stride * (2 * p + 1)] = (a - b) * root;
      }
    }
    data.swap(scratch);
  }
}

int main() {
  Signal roots(kSize), data(kSize), scratch(kSize);
  for (int i = 0; i < kSize; i++) roots[i] = {std::cos(2 * kPi * i / kSize), -std::sin(2 * kPi * i / kSize)};
  long peaks = 0;
  double power = 0;
  for (int frame = 0; frame < kFrames; frame++) {
    int pitch = 5 + frame % 200, peak = 0;
    for (int i = 0; i < kSize; i++)
      data[i] = {(i * pitch % kSize / 1024.0 + uniform() - 1) * (1 - roots[i].re), 0};
    transform(data, scratch, roots);
    double loudest = 0;
    for (int bin = 1; bin < kSize / 2; bin++) {
      double level = data[bin].re * data[bin].re + data[bin].im * data[bin].im;
      power += level;
      if (level > loudest) {
        loudest = level;
        peak = bin;
      }
    }
    peaks += peak;
  }
  std::printf("peak bins %ld\npower %.6e\n", peaks, power);
}
