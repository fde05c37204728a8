CC = cc
CFLAGS = -O2 -std=c11

app: vec.o main.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm

%.o: %.c vec.h
	$(CC) $(CFLAGS) -c -o $@ $<

clean:
	rm -f app *.o

.PHONY: clean
