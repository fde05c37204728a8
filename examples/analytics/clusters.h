// K-means as map and reduce. It is all in integers, so the result is the same however the records are split.
#pragma once

#include <stdio.h>

#include "simulation.h"

enum { centres = 4 };

struct Cluster {
  struct Record centre;
  long long members, sum[axes];
};

static inline void start_clusters(struct Cluster* clusters) {
  for (int c = 0; c < centres; ++c) {
    clusters[c] = (struct Cluster){0};
    for (int axis = 0; axis < axes; ++axis) clusters[c].centre.at[axis] = axis == c ? 3 * box / 4 : box / 4;
  }
}

static inline int nearest(const struct Cluster* clusters, const struct Record* record) {
  int best = 0;
  int32_t least = INT32_MAX;
  for (int c = 0; c < centres; ++c) {
    int32_t distance = 0;
    for (int axis = 0; axis < axes; ++axis) {
      const int32_t gap = record->at[axis] - clusters[c].centre.at[axis];
      distance += gap * gap;
    }
    if (distance < least) least = distance, best = c;
  }
  return best;
}

static inline void map(struct Cluster* clusters, const struct Record* records, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    struct Cluster* cluster = &clusters[nearest(clusters, &records[i])];
    ++cluster->members;
    for (int axis = 0; axis < axes; ++axis) cluster->sum[axis] += records[i].at[axis];
  }
}

// Ends a pass: each centre goes to the mean of its members, and is printed.
static inline void reduce(struct Cluster* clusters, int pass) {
  for (struct Cluster* cluster = clusters; cluster < clusters + centres; ++cluster) {
    printf("pass %d: %lld around", pass, cluster->members);
    for (int axis = 0; axis < axes; ++axis) {
      if (cluster->members > 0) cluster->centre.at[axis] = (int32_t)(cluster->sum[axis] / cluster->members);
      printf(" %d", cluster->centre.at[axis]);
    }
    putchar('\n');
    *cluster = (struct Cluster){.centre = cluster->centre};
  }
}
