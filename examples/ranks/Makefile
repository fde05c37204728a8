CC = mpicc
CFLAGS = -O2 -fopenmp

app: main.c
	$(CC) $(CFLAGS) $< -o $@

clean:
	rm -f app
