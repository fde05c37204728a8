// The small divisors of a number: a division in every step.
KERNEL(unsigned item(unsigned x, unsigned depth) {
  unsigned count = 0;
  for (unsigned divisor = 1; divisor <= depth; ++divisor) count += x % divisor == 0;
  return count;
})
