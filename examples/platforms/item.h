// Where the Collatz sequence from a number stands after so many steps, in 32 bits. Each host defines KERNEL.
KERNEL(unsigned item(unsigned x, unsigned depth) {
  for (unsigned step = 0; step < depth; ++step) x = x % 2 != 0 ? 3 * x + 1 : x / 2;
  return x;
})
