CC = cc
CFLAGS = -O2 -std=c11

app: heap.o main.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.c heap.h
	$(CC) $(CFLAGS) -c -o $@ $<

clean:
	rm -f app *.o

.PHONY: clean
