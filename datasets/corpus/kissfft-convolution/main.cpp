// Filters blocks of noise through mixed-radix transforms.
#include <cstdio>
#include <cstdlib>
#include <kissfft/kissfft.hh>

enum { ROUNDS = 720, N = 1920 };

int main() {
  const kissfft<double> forward(N, false), backward(N, true);
  std::vector<std::complex<double>> noise(N), spectrum(N), filtered(N);
  for (auto& sample : noise) sample = drand48();
  double energy = 0;
  for (int round = 0; round < ROUNDS; round++) {
    forward.transform(noise.data(), spectrum.data());
    for (int i = 0; i < N; i++) spectrum[i] *= std::complex<double>(i % (2 + round % 9), 1);
    backward.transform(spectrum.data(), filtered.data());
    energy += std::norm(filtered[round % N]);
  }
  std::printf("%.6e\n", energy);
}
