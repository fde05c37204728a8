app: main.c
	gcc -O2 -o app main.c
