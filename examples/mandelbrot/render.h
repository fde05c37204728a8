#pragma once

enum { WIDTH = 1000, HEIGHT = 750, MAX_ITERATIONS = 300 };

// Stores, for each pixel of row y, the number of iterations for which its orbit stays within radius 2.
// The width is at most WIDTH.
void render_row(int y, int width, int counts[]);
