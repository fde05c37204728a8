// Runs images through a small residual convolutional network in single precision.
#include <cstdint>
#include <cstdio>

constexpr int kImages = 14, kLayers = 3, kChannels = 12, kSide = 48;
using Tensor = float[kChannels][kSide + 2][kSide + 2];
static Tensor activation, response;
static float weights[kLayers][kChannels][kChannels][3][3];

static std::uint32_t next_random() {
  static std::uint32_t state = 321075957u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

static double uniform() { return next_random() / 4294967296.0; }

static void convolve(int layer) {
  for (int out = 0; out < kChannels; out++) {
    for (int in = 0; in < kChannels; in++) {
      for (int y = 0; y < kSide; y++) {
        for (int x = 0; x < kSide; x++) {
          float sum = response[out][y + 1][x + 1];
          for (int dy = 0; dy < 3; dy++) {
            for (int dx = 0; dx < 3; dx++)
              sum += weights[layer][out][in][dy][dx] * activation[in][y + dy][x + dx];
          }
          response[out][y + 1][x + 1] = sum;
        }
      }
    }
  }
}

template <typename Visit>
static void each_cell(Visit visit) {
  for (int c = 0; c < kChannels; c++) {
    for (int y = 1; y <= kSide; y++) {
      for (int x = 1; x <= kSide; x++) visit(activation[c][y][x], response[c][y][x]);
    }
  }
}

int main() {
  for (auto& layer : weights) {
    for (auto& filter : layer) {
      for (auto& kernel : filter) {
        for (int k = 0; k < 9; k++) kernel[k / 3][k % 3] = static_cast<float>(0.3 * (uniform() - 0.5));
      }
    }
  }
  double pooled = 0;
  for (int image = 0; image < kImages; image++) {
    each_cell([](float& value, float&) { value = static_cast<float>(uniform()); });
    for (int layer = 0; layer < kLayers; layer++) {
      convolve(layer);
      each_cell([](float& value, float& sum) {
        value += sum > 0 ? sum : 0.1f * sum;
        sum = 0;
      });
    }
    each_cell([&](float& value, float&) { pooled += value; });
  }
  std::printf("pooled activation %.4e\n", pooled);
}
