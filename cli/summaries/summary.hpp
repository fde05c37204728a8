#pragma once

// The result of a command, in a form from which the terminal, a CI job and the report each make their own
// text.

#include "support/files/json.hpp"
#include "support/text/text.hpp"

namespace autobuild {

struct Summary {
  struct Section {
    std::string label;
    Words lines;
  };
  // One line of a CI system's list of tests.
  struct Case {
    enum class State { passed, failed, skipped };
    std::string name;
    State state = State::passed;
    std::string message;
  };

  std::string command;
  std::string headline;
  std::vector<Section> sections;
  std::string next;  // What the user should do next. It may be empty.
  std::vector<Case> cases;
  double seconds = 0;

  // Leaves out a section without lines.
  void add(const std::string& label, const Words& lines);
};

void print_summary(const Summary& summary);
std::string as_markdown(const Summary& summary);
std::string as_junit(const Summary& summary);
void to_json(Json& json, const Summary& summary);

}  // namespace autobuild
