// Integrates a softened gravitational star cluster by direct summation, with OpenMP over the stars.
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { STEPS = 26, STARS = 1024 };
static double x[STARS], y[STARS], z[STARS], vx[STARS], vy[STARS], vz[STARS], mass[STARS];

static uint32_t next_random(void) {
  static uint32_t state = 324979855u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

static double uniform(void) { return next_random() / 4294967296.0; }

static void kick(double dt) {
#pragma omp parallel for schedule(static)
  for (int i = 0; i < STARS; i++) {
    double ax = 0, ay = 0, az = 0;
    for (int j = 0; j < STARS; j++) {
      double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      double r2 = dx * dx + dy * dy + dz * dz + 0.01;
      double pull = mass[j] / (r2 * sqrt(r2));
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    vx[i] += dt * ax;
    vy[i] += dt * ay;
    vz[i] += dt * az;
  }
}

static void drift(double dt) {
  for (int i = 0; i < STARS; i++) {
    x[i] += dt * vx[i];
    y[i] += dt * vy[i];
    z[i] += dt * vz[i];
  }
}

int main(void) {
  for (int i = 0; i < STARS; i++) {
    x[i] = uniform() - 0.5;
    y[i] = uniform() - 0.5;
    z[i] = uniform() - 0.5;
    vx[i] = -y[i];
    vy[i] = x[i];
    mass[i] = (0.5 + uniform()) / STARS;
  }
  for (int step = 0; step < STEPS; step++) {
    drift(0.002);
    kick(0.004);
    drift(0.002);
  }
  double kinetic = 0, inertia = 0;
  for (int i = 0; i < STARS; i++) {
    kinetic += 0.5 * mass[i] * (vx[i] * vx[i] + vy[i] * vy[i] + vz[i] * vz[i]);
    inertia += mass[i] * (x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
  }
  printf("kinetic energy %.7f\ninertia %.7f\n", kinetic, inertia);
  return 0;
}
