CC = gcc
CFLAGS = -O2

mandelbrot: main.o render.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.c render.h
	$(CC) $(CFLAGS) -c -o $@ $<

clean:
	rm -f mandelbrot *.o

.PHONY: clean
