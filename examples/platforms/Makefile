CFLAGS = -O2

serial: host.c item.h
	$(CC) $(CFLAGS) $< -o $@
openmp: host.c item.h
	$(CC) $(CFLAGS) -fopenmp $< -o $@
opencl: opencl.c item.h device.h
	$(CC) $(CFLAGS) $< -o $@ -lOpenCL
cuda: cuda.cu item.h
	nvcc $< -o $@
jvm: Main.java
	javac -d classes $<
clean:
	rm -rf serial openmp opencl cuda classes
