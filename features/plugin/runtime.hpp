#pragma once

// What both plugins need. Each is built with the bitcode of its own runtime.

#include <llvm/IR/Module.h>

namespace autobuild {

// Null where the runtime cannot run, as in code for an accelerator or another word size.
std::unique_ptr<llvm::Module> load_runtime(llvm::Module& module);

std::vector<llvm::Function*> countable_functions(llvm::Module& module);

// Removes the attributes that say a function does not touch memory, which instrumentation makes untrue.
void forget_purity(llvm::Function& function);

}  // namespace autobuild
