#pragma once

// An exported file cannot count on a build to honour CC or CFLAGS, any more than a tuning can. So it carries
// the source of the wrapper that `exec` runs, together with the recipe and the PGO data.

#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// A Bash script that holds all of those, as templates/unpack.sh describes.
std::string standalone_script(Recipe recipe);

// A file of lock/export/templates.
std::string export_template(const std::string& name);

}  // namespace autobuild
