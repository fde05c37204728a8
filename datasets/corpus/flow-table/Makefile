CXX = c++
CXXFLAGS = -O2 -std=c++17

app: flow.o table.o main.o
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.cpp table.h
	$(CXX) $(CXXFLAGS) -c -o $@ $<

clean:
	rm -f app *.o

.PHONY: clean
