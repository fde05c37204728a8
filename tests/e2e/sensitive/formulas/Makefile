app: main.f90
	gfortran -O2 -o app main.f90
