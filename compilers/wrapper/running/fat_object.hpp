#pragma once

// An object that is compiled for LTO holds no machine code, so only one version of one compiler can link it.
// That would spoil an installed library. GCC's own fat objects do not help, since another version of GCC
// finds the intermediate code in them and stops, and Flang has no fat objects.
//
// Our fat object is an ordinary object with the LTO object appended. Every tool reads the ordinary part, and
// only the wrapper takes the LTO part out, for a link. A tool that edits the object drops the LTO part, which
// its edit has made out of date.

#include <map>

#include "compilers/wrapper/commands/archive.hpp"
#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// `ordinary` with `lto` appended, marked as made by the recipe's compiler.
std::string fat_object(const std::string& ordinary, const std::string& lto, const Recipe& recipe);

// Where the LTO part lies, if this is a fat object of the recipe's compiler.
std::optional<ObjectPlace> lto_part(const ObjectPlace& object, const Recipe& recipe);

// Copies of a link's inputs in which each fat object is replaced by its LTO part.
class LtoInputs {
 public:
  LtoInputs(const Recipe& recipe, fs::path scratch) : recipe_(recipe), scratch_(std::move(scratch)) {}

  // The link's arguments, naming the copies.
  Words arguments_for(const CommandLine& line);

  // After the link: makes its dependency file, if it wrote one, name the originals.
  void restore_dependencies(const CommandLine& line) const;

 private:
  std::optional<fs::path> copy_of(const fs::path& input);
  fs::path extract(const ObjectPlace& object);
  fs::path new_place(const std::string& name);

  const Recipe& recipe_;
  fs::path scratch_;
  size_t places_ = 0;
  std::map<fs::path, std::optional<fs::path>> copies_;
};

}  // namespace autobuild
