FC = gfortran
FFLAGS = -O2

app: main.o
	$(FC) $(FFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.f90
	$(FC) $(FFLAGS) -c -o $@ $<

clean:
	rm -f app *.o *.mod

.PHONY: clean
