// Parses a list of orders as a stream of events, and adds up its prices.
#include <rapidjson/reader.h>

#include <cstdio>
#include <string>

enum { ROUNDS = 160, ORDERS = 2000 };

struct Till : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Till> {
  double total = 0;
  bool Double(double price) {
    total += price;
    return true;
  }
};

int main() {
  std::string text = "[";
  for (int i = 0; i < ORDERS; i++) {
    const long r = lrand48();
    text += R"({"customer": "name\u00e9 )" + std::to_string(r >> r % 24) + R"(", "price": )" +
            std::to_string(r % 9000) + R"(.25, "lines": [)" + (r % 3 ? "3, 14, 159" : "26") +
            "], \"paid\": true},\n  ";
  }
  text += "{\"price\": 0, \"lines\": []}]";
  Till till;
  for (int round = 0; round < ROUNDS; round++) {
    rapidjson::StringStream stream(text.c_str());
    rapidjson::Reader().Parse(stream, till);
  }
  std::printf("%.2f\n", till.total);
}
