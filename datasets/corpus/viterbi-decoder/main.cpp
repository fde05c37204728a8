// Sends bits through a convolutional code and a noisy channel, and recovers them with a soft Viterbi decoder.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>

constexpr int kPackets = 740, kBits = 2000, kStates = 64, kHalf = kStates / 2;
static int expected[2][kHalf], received[kBits][2];
static unsigned char message[kBits], survivor[kBits][kStates];

static std::uint32_t next_random() {
  static std::uint64_t state = 2313551620u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

static int symbol(int history, int output) {
  int parity = 0;
  for (int bits = history & (output ? 0x4f : 0x6d); bits; bits >>= 1) parity ^= bits & 1;
  return parity ? 1 : -1;
}

static void transmit() {
  for (int t = 0, history = 0; t < kBits; t++) {
    message[t] = t < kBits - 6 ? rnd(2) : 0;
    history = (history << 1 | message[t]) & 127;
    for (int output = 0; output < 2; output++)
      received[t][output] = 32 * symbol(history, output) + rnd(101) - 50;
  }
}

static int decode(long& score) {
  std::array<int, kStates> metric, next;
  metric.fill(-10000);
  metric[0] = 0;
  for (int t = 0; t < kBits; t++) {
    for (int s = 0; s < kHalf; s++) {
      int branch = expected[0][s] * received[t][0] + expected[1][s] * received[t][1];
      int low = metric[s], high = metric[s + kHalf];
      next[2 * s] = std::max(low + branch, high - branch);
      next[2 * s + 1] = std::max(low - branch, high + branch);
      survivor[t][2 * s] = high - branch > low + branch;
      survivor[t][2 * s + 1] = high + branch > low - branch;
    }
    metric = next;
  }
  score += metric[0];
  int errors = 0;
  for (int t = kBits - 1, state = 0; t >= 0; t--) {
    errors += (state & 1) != message[t];
    state = state / 2 + kHalf * survivor[t][state];
  }
  return errors;
}

int main() {
  for (int output = 0; output < 2; output++) {
    for (int s = 0; s < kHalf; s++) expected[output][s] = symbol(2 * s, output);
  }
  long score = 0, errors = 0;
  for (int packet = 0; packet < kPackets; packet++) {
    transmit();
    errors += decode(score);
  }
  std::printf("path score %ld\nbit errors %ld\n", score, errors);
}
