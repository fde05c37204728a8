CFLAGS = -O2

app: main.c device.h
	$(CC) $(CFLAGS) $< -o $@ -lOpenCL

clean:
	rm -f app
