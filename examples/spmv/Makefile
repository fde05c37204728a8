CFLAGS = -O2
ROWS = 200000
SHARED = common.h matrix.h formats.h job.h kernels.h

openmp: openmp.c $(SHARED)
	$(CC) $(CFLAGS) -fopenmp $< -o $@
opencl: opencl.c device.h $(SHARED)
	$(CC) $(CFLAGS) $< -o $@ -lOpenCL
cuda: cuda.cu $(SHARED)
	nvcc -O2 $< -o $@
generate: generate.c common.h
	$(CC) $(CFLAGS) $< -o $@ -lm
matrices: generate
	mkdir -p $@
	for kind in grid2d random powerlaw; do ./generate $$kind $(ROWS) >$@/$$kind.mtx || exit; done
# The matrices stay, since they are inputs and some may be yours.
clean:
	rm -f openmp opencl cuda generate

.PHONY: matrices clean
