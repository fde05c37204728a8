CFLAGS = -O2

sort: sort.c

clean:
	rm -f sort
