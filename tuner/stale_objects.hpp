#pragma once

#include <optional>

#include "compilers/wrapper/build_record.hpp"

namespace autobuild {

// A build tool does not know that the flags have changed, and keeps what it built before.
//
// Adds what `steps` made to the ledger of the recipe with this identity. Then says, with the command that
// cleans, if objects that the ledger lacks lie where the build happened, or if the build did nothing.
std::optional<std::string> review_build(const fs::path& root, const fs::path& ledger,
                                        const std::string& identity, const std::vector<BuildStep>& steps);

}  // namespace autobuild
