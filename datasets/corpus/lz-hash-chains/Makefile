CC = cc
CFLAGS = -O3 -std=c11

app: main.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.c
	$(CC) $(CFLAGS) -c -o $@ $<

clean:
	rm -f app *.o

.PHONY: clean
