// Parses, copies, edits and prints a JSON tree made of standard containers.
#include <picojson.h>

enum { ROUNDS = 43, SERVICES = 200 };

int main() {
  std::string text = "[";
  for (int i = 0; i < SERVICES; i++) {
    text += R"({"name": "a service with a long name )" + std::to_string(i) +
            R"(", "needs": ["store", "queue"], "limits": {"soft": true, "hard": null}, "peers": []},)";
  }
  text.back() = ']';
  size_t bytes = 0;
  for (int round = 0; round < ROUNDS; round++) {
    picojson::value services;
    picojson::parse(services, text);
    picojson::array copy = services.get<picojson::array>();
    for (picojson::value& service : copy)
      service.get("peers").get<picojson::array>().push_back(services.get(lrand48() % SERVICES));
    bytes += picojson::value(copy).serialize().size();
  }
  std::printf("%zu bytes\n", bytes);
}
