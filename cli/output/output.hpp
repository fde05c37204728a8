#pragma once

#include "compilers/wrapper/recipe.hpp"
#include "support/files/json.hpp"
#include "tuner/trials/trial.hpp"

namespace autobuild {

struct Diagnosis;
struct Profile;

// Prints the command's one JSON document, with its version first.
void print_document(const Json& fields);

// Prints a line on standard error, after "autobuild: ".
void tell(const std::string& text);

// Reports an error, also as a JSON document if one is expected, and returns `status`.
int report_error(const std::string& message, int status, bool json);

// A label in the margin, and its lines beside it. Nothing if there are no lines.
void print_section(std::string_view label, const Words& lines);

// The first `count` lines, and how many more there are.
Words at_most(Words lines, size_t count);

// The flags as lines such as "-O3 -flto": one for each language if they differ, and then those of single
// files and of the link.
Words flag_lines(const Flags& flags, const Configuration& configuration);

Words diagnosis_lines(const Diagnosis& diagnosis);

// "1.31×", or "wrong-output: why".
std::string result_of(const Trial& trial);

// The "counters" object of the documents.
Json counters_document(const Profile& profile);

}  // namespace autobuild
