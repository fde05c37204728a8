CFLAGS = -O2

bfs: bfs.c graph.h
	$(CC) $(CFLAGS) -fopenmp $< -o $@

clean:
	rm -f bfs
