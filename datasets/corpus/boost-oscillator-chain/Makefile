CXX = c++
CXXFLAGS = -O3 -std=c++17 -DNDEBUG

app: main.o
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.cpp
	$(CXX) $(CXXFLAGS) -c -o $@ $<

clean:
	rm -f app *.o

.PHONY: clean
