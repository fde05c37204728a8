CC = cc
CFLAGS = -O2 -std=c11

app: bits.o main.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.c bits.h
	$(CC) $(CFLAGS) -c -o $@ $<

clean:
	rm -f app *.o

.PHONY: clean
