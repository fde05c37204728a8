// Mandelbrot's iteration in fixed point: a loop that ends early for most points.
KERNEL(unsigned item(unsigned point, unsigned depth) {
  const int real = (int)(point % 640) * 16 - 7680;
  const int imaginary = (int)(point / 640 % 512) * 16 - 4096;
  unsigned step = 0;
  for (int x = 0, y = 0; step < 2 * depth && x / 64 * (x / 64) + y / 64 * (y / 64) < 16384; ++step) {
    const int next = (x * x - y * y) / 4096 + real;
    y = x * y / 2048 + imaginary;
    x = next;
  }
  return step;
})
