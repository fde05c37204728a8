FC = gfortran
FFLAGS = -O2

app: gas.o main.o
	$(FC) $(FFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.f90
	$(FC) $(FFLAGS) -c -o $@ $<

main.o: gas.o

clean:
	rm -f app *.o *.mod

.PHONY: clean
