app: main.cpp libmodel.so
	g++ -O2 -o app main.cpp -L. -lmodel -Wl,--allow-shlib-undefined,-rpath,'$$ORIGIN'
libmodel.so: model.cpp
	g++ -O2 -fPIC -shared -o $@ model.cpp
