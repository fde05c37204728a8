// Parses an XML catalogue in place and walks its entries.
#include <cstdio>
#include <rapidxml/rapidxml.hpp>
#include <string>

enum { ROUNDS = 54, BOOKS = 2000 };

int main() {
  std::string text = "<catalogue>";
  for (int i = 0; i < BOOKS; i++) {
    const long r = lrand48();
    text += "\n  <book shelf='" + std::to_string(r >> r % 28) + "' kind='print'><title>Salt &amp; " +
            std::string(r % 23, 'x') + "</title>" + (r % 3 ? "<lent/>" : "<!-- lost -->") + "</book>";
  }
  text += "</catalogue>";
  size_t sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    std::string copy = text;
    rapidxml::xml_document<> document;
    document.parse<0>(copy.data());
    for (auto* book = document.first_node()->first_node(); book != nullptr; book = book->next_sibling("book"))
      sum += book->first_attribute("shelf")->value_size() + book->first_node("title")->value_size();
  }
  std::printf("%zu\n", sum);
}
