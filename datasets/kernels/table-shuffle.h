// Swaps within a small table of its own: loads and stores with no stride.
KERNEL(unsigned item(unsigned x, unsigned depth) {
  unsigned table[32];
  for (unsigned i = 0; i < 32; ++i) table[i] = i * x;
  for (unsigned step = 0; step < depth; ++step) {
    const unsigned held = table[step % 32];
    x = x * 5 + held + 1;
    table[step % 32] = table[x >> 27];
    table[x >> 27] = held;
  }
  return x;
})
