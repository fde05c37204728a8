#pragma once

#include <llvm/IR/PassManager.h>

#include <string>

namespace autobuild {

// One line for each block of the function, in order and numbered from `first_block`, that says what one
// run of the block executes. features/execution_counts.cpp has the format. Loops must be in simplified form.
std::string describe_blocks(llvm::Function& function, llvm::FunctionAnalysisManager& analyses,
                            size_t first_block);

}  // namespace autobuild
