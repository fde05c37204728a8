CFLAGS = -O2

job: job.c simulation.h clusters.h
	$(CC) $(CFLAGS) $< -o $@

clean:
	rm -f job
