CXX = c++
CXXFLAGS = -O2 -std=c++17

app: effects.o main.o
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.cpp effects.h
	$(CXX) $(CXXFLAGS) -c -o $@ $<

clean:
	rm -f app *.o

.PHONY: clean
