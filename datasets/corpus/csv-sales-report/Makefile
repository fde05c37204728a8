CXX = c++
CXXFLAGS = -std=c++17

app: reader.o main.o
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^

%.o: %.cpp reader.h
	$(CXX) $(CXXFLAGS) -c -o $@ $<

clean:
	rm -f app *.o

.PHONY: clean
