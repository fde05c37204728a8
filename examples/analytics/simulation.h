// Particles that wander in a periodic box. Each leaves a record at every time step.
#pragma once

#include <stddef.h>
#include <stdint.h>

// In so small a box, a squared distance fits 32 bits.
enum { particles = 1024, axes = 4, box = 1 << 14 };

struct Record {
  int32_t at[axes];
};

struct Simulation {
  struct Record particle[particles];
  uint64_t random;
  size_t next;  // the particle whose turn it is, so that a step may be split between calls
};

static inline void move(struct Simulation* simulation, struct Record* particle, int reach) {
  simulation->random = simulation->random * 6364136223846793005U + 1442695040888963407U;
  for (int axis = 0; axis < axes; ++axis) {
    const int bits = (int)(simulation->random >> (50 - 14 * axis) & (box - 1));
    particle->at[axis] = (particle->at[axis] + bits * (2 * reach + 1) / box - reach) & (box - 1);
  }
}

static inline struct Simulation start_simulation(void) {
  struct Simulation simulation = {.random = 1};
  for (int i = 0; i < particles; ++i) move(&simulation, &simulation.particle[i], box / 2);
  return simulation;
}

static inline void simulate(struct Simulation* simulation, struct Record* records, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    struct Record* particle = &simulation->particle[simulation->next++ % particles];
    move(simulation, particle, 16);
    records[i] = *particle;
  }
}
