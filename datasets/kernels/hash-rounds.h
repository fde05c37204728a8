// Rounds of a multiplicative hash: no branch, and one long dependence.
KERNEL(unsigned item(unsigned x, unsigned depth) {
  for (unsigned round = 0; round < depth; ++round) x = (x ^ x >> 13) * 2246822519U + round;
  return x;
})
