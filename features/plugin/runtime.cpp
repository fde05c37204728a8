#include "features/plugin/runtime.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/TargetParser/Triple.h>

extern "C" [[gnu::visibility("hidden")]] const char bitcode_begin[], bitcode_end[];

namespace autobuild {

using namespace llvm;

std::unique_ptr<Module> load_runtime(Module& module) {
  auto runtime = cantFail(parseBitcodeFile(
      {StringRef(bitcode_begin, bitcode_end - bitcode_begin), "autobuild"}, module.getContext()));
  if (Triple(runtime->getTargetTriple()).getArch() != Triple(module.getTargetTriple()).getArch())
    return nullptr;
  runtime->setTargetTriple(module.getTargetTriple());
  runtime->setDataLayout(module.getDataLayout());
  // Flags such as the size of wchar_t are the program's to choose.
  if (NamedMDNode* flags = runtime->getModuleFlagsMetadata()) flags->eraseFromParent();
  return runtime;
}

std::vector<Function*> countable_functions(Module& module) {
  // Resolvers run while the program is being loaded, before it has thread-local storage.
  SmallPtrSet<const Function*, 4> resolvers;
  for (const GlobalIFunc& indirect : module.ifuncs()) resolvers.insert(indirect.getResolverFunction());
  std::vector<Function*> functions;
  for (Function& function : module) {
    if (!function.isDeclarationForLinker() && !function.hasFnAttribute(Attribute::Naked) &&
        !resolvers.contains(&function)) {
      functions.push_back(&function);
    }
  }
  return functions;
}

void forget_purity(Function& function) {
  function.removeFnAttr(Attribute::Memory);
  function.removeFnAttr(Attribute::Speculatable);
}

}  // namespace autobuild
