// Makes a program count what it executes, at the price of one increment for each basic block.
//
// What a block holds is known when it is compiled, so only how often it runs has to be counted. The pass
// runs after inlining and before vectorising, where the code is clean but not yet shaped for a processor.

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <fstream>

#include "features/plugin/description.hpp"
#include "features/plugin/runtime.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

using namespace llvm;

constexpr StringLiteral new_counters = "autobuild_new_counters";

// Flang 19 calls every module "FIRModule". Its driver puts the source file last on the command line.
std::string source_file(const Module& module) {
  std::string name = module.getSourceFileName();
  if (name == "FIRModule") {
    std::ifstream arguments("/proc/self/cmdline");
    for (std::string argument; std::getline(arguments, argument, '\0');) name = argument;
  }
  return replace_all(name, "\n", " ");
}

std::string describe_symbols(const Module& module) {
  std::string lines;
  for (const GlobalValue& symbol : module.global_values()) {
    if (!isa<GlobalVariable>(symbol) && !symbol.isDeclarationForLinker() && !symbol.hasLocalLinkage()) {
      lines += "defines " + symbol.getName().str() + "\n";
    }
  }
  return lines;
}

// Emits "counters = current ? current : (current = new_counters())" at the start of the function.
PHINode* fetch_counters(Function& function, GlobalVariable& current) {
  BasicBlock& entry = function.getEntryBlock();
  // Stack slots have a fixed place in the frame only while they are in the entry block.
  for (Instruction& instruction : make_early_inc_range(drop_begin(entry))) {
    const auto* slot = dyn_cast<AllocaInst>(&instruction);
    if (slot != nullptr && slot->isStaticAlloca()) instruction.moveBefore(&entry.front());
  }
  const auto start = find_if(entry, [](const Instruction& instruction) {
    return !isa<AllocaInst>(instruction) || !cast<AllocaInst>(instruction).isStaticAlloca();
  });
  IRBuilder<> builder(&entry, start);
  Value* address = builder.CreateThreadLocalAddress(&current);
  Value* known = builder.CreateLoad(builder.getPtrTy(), address);
  MDNode* rarely = MDBuilder(function.getContext()).createUnlikelyBranchWeights();
  Instruction* first_call = SplitBlockAndInsertIfThen(builder.CreateIsNull(known), start, false, rarely);

  builder.SetInsertPoint(first_call);
  Value* fresh =
      builder.CreateCall(function.getParent()->getOrInsertFunction(new_counters, builder.getPtrTy()));
  builder.CreateStore(fresh, address);

  // At the very head of the block, before any debug records.
  builder.SetInsertPoint(start->getParent(), start->getParent()->begin());
  PHINode* counters = builder.CreatePHI(builder.getPtrTy(), 2);
  counters->addIncoming(known, &entry);
  counters->addIncoming(fresh, first_call->getParent());
  return counters;
}

void add_counters(Function& function, GlobalVariable& current, size_t first_block) {
  SmallVector<BasicBlock*> blocks(make_pointer_range(function));
  PHINode* counters = fetch_counters(function, current);
  blocks.front() = counters->getParent();
  for (BasicBlock* block : blocks) {
    IRBuilder<> builder(block, block->getFirstInsertionPt());
    Value* counter = builder.CreateConstInBoundsGEP1_64(builder.getInt64Ty(), counters, first_block++);
    Value* count = builder.CreateLoad(builder.getInt64Ty(), counter);
    builder.CreateStore(builder.CreateAdd(count, builder.getInt64(1)), counter);
  }
  forget_purity(function);
}

// Every file gets a private copy of the runtime, which knows only that file's blocks.
void link_runtime(Module& module, std::unique_ptr<Module> runtime, size_t blocks, StringRef description) {
  IRBuilder<> builder(module.getContext());
  const auto define = [&](StringRef name, Constant* value) {
    GlobalVariable* variable = runtime->getNamedGlobal(name);
    variable->setInitializer(value);
    variable->setLinkage(GlobalValue::PrivateLinkage);
  };
  define("autobuild_blocks", builder.getInt64(blocks));
  define("autobuild_description", builder.CreateGlobalString(description, "", 0, runtime.get()));
  // The linker reports its own errors, which fail the compilation.
  if (Linker::linkModules(module, std::move(runtime))) return;
  module.getFunction(new_counters)->setLinkage(GlobalValue::InternalLinkage);
}

struct CountBlocks : PassInfoMixin<CountBlocks> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& module_analyses) {
    const std::vector<Function*> functions = countable_functions(module);
    // Bitcode that is compiled a second time has its counters already.
    if (functions.empty() || module.getFunction(new_counters) != nullptr) return PreservedAnalyses::all();
    std::unique_ptr<Module> runtime = load_runtime(module);
    if (!runtime) return PreservedAnalyses::all();

    auto& analyses = module_analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    PointerType* pointer = PointerType::getUnqual(module.getContext());
    auto* current = new GlobalVariable(module, pointer, false, GlobalValue::InternalLinkage,
                                       ConstantPointerNull::get(pointer), "autobuild_counters", nullptr,
                                       GlobalValue::GeneralDynamicTLSModel);
    std::string description = "file " + source_file(module) + "\n" + describe_symbols(module);
    size_t blocks = 0;
    for (Function* function : functions) {
      analyses.invalidate(*function, LoopSimplifyPass().run(*function, analyses));
      analyses.invalidate(*function, LCSSAPass().run(*function, analyses));
      description += "function " + function->getName().str() + "\n";
      description += describe_blocks(*function, analyses, blocks);
      const size_t first_block = std::exchange(blocks, blocks + function->size());
      add_counters(*function, *current, first_block);
      analyses.invalidate(*function, PreservedAnalyses::none());
    }
    link_runtime(module, std::move(runtime), blocks, description);
    return PreservedAnalyses::none();
  }
};

// Flang unrolls and vectorises at every level, which would hide trip counts and take time.
struct KeepLoop : PassInfoMixin<KeepLoop> {
  static PreservedAnalyses run(Loop& loop, LoopAnalysisManager&, LoopStandardAnalysisResults&, LPMUpdater&) {
    loop.setLoopAlreadyUnrolled();
    addStringMetadataToLoop(&loop, "llvm.loop.isvectorized", 1);
    return PreservedAnalyses::all();
  }
};

void register_passes(PassBuilder& builder) {
  builder.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager& passes, OptimizationLevel) { passes.addPass(KeepLoop()); });
  builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager& passes, OptimizationLevel) { passes.addPass(CountBlocks()); });
}

}  // namespace
}  // namespace autobuild

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "autobuild-counting", "1", autobuild::register_passes};
}
