// Smooths a voxel volume with box filters taken from a summed-volume table, scanning line by line.
#include <cstdint>
#include <cstdio>

constexpr int kPasses = 4, kDepth = 64, kHeight = 128, kWidth = 128, kBox = 4;
static unsigned volume[kDepth][kHeight][kWidth], table[kDepth][kHeight][kWidth];

static std::uint32_t next_random() {
  static std::uint32_t state = 1389014355u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

static void integrate() {
  for (int x = 0; x < kWidth; x++) {
    for (int y = 0; y < kHeight; y++) {
      table[0][y][x] = volume[0][y][x];
      for (int z = 1; z < kDepth; z++) table[z][y][x] = table[z - 1][y][x] + volume[z][y][x];
    }
  }
  for (int x = 0; x < kWidth; x++) {
    for (int z = 0; z < kDepth; z++) {
      for (int y = 1; y < kHeight; y++) table[z][y][x] += table[z][y - 1][x];
    }
  }
  for (int y = 0; y < kHeight; y++) {
    for (int z = 0; z < kDepth; z++) {
      for (int x = 1; x < kWidth; x++) table[z][y][x] += table[z][y][x - 1];
    }
  }
}

static unsigned slab(int z, int y, int x) {
  return table[z][y][x] - table[z][y - kBox][x] - table[z][y][x - kBox] + table[z][y - kBox][x - kBox];
}

static void smooth() {
  for (int z = kBox; z < kDepth; z++) {
    for (int x = kBox; x < kWidth; x++) {
      for (int y = kBox; y < kHeight; y++) {
        volume[z][y][x] = (slab(z, y, x) - slab(z - kBox, y, x)) / (kBox * kBox * kBox);
      }
    }
  }
}

int main() {
  for (auto& plane : volume) {
    for (auto& row : plane) {
      for (unsigned& voxel : row) voxel = rnd(4096);
    }
  }
  for (int pass = 0; pass < kPasses; pass++) {
    integrate();
    smooth();
  }
  unsigned digest = 0;
  for (const auto& plane : volume) {
    for (const auto& row : plane) {
      for (unsigned voxel : row) digest = digest * 31 + voxel;
    }
  }
  std::printf("volume %08x\n", digest);
}
