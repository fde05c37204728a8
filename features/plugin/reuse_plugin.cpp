// Makes a program tell reuse_runtime.c of each access to memory. The pass runs last, where the accesses are
// those that the machine code will make, apart from spills.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include "features/plugin/runtime.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

using namespace llvm;

// Whether the address comes from a load that the same address fed in an earlier trip, as when a list is
// walked.
bool is_chained(const Value* address) {
  constexpr size_t most_steps = 64;
  const Value* start = address->stripInBoundsConstantOffsets();
  SmallVector<std::pair<const Value*, bool>> steps{
      {start, false}};  // and whether a load was passed on the way
  for (size_t next = 0; next < std::min(steps.size(), most_steps); ++next) {
    const auto* instruction = dyn_cast<Instruction>(steps[next].first);
    if (instruction == nullptr || isa<CallBase>(instruction)) continue;
    const bool loaded = steps[next].second || isa<LoadInst>(instruction);
    for (const Value* operand : instruction->operand_values()) {
      if (operand == start && loaded) return true;
      if (!is_contained(steps, std::pair(operand, loaded))) steps.emplace_back(operand, loaded);
    }
  }
  return false;
}

class BlockWatcher {
 public:
  explicit BlockWatcher(BasicBlock& block) : block_(block), builder_(block.getContext()) {}

  void instrument() {
    const SmallVector<Instruction*> instructions(make_pointer_range(block_));
    uint64_t uncounted = count_if(block_, [](const Instruction& each) {
      return !isa<PHINode, GetElementPtrInst, CastInst, AllocaInst>(each) && !isAssumeLikeIntrinsic(&each);
    });
    for (Instruction* instruction : instructions) {
      builder_.SetInsertPoint(instruction);
      if (Value* address = address_of(*instruction))
        call("autobuild_touch", {address, builder_.getInt64(std::exchange(uncounted, 0)),
                                 builder_.getInt64(is_chained(address))});
      if (auto* copy = dyn_cast<MemTransferInst>(instruction))
        call("autobuild_touch_range", {copy->getRawSource(), copy->getLength()});
      if (auto* fill = dyn_cast<MemIntrinsic>(instruction))
        call("autobuild_touch_range", {fill->getRawDest(), fill->getLength()});
      const StringRef callee = callee_of(*instruction);
      const bool atomic = isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ||
                          matches_any(callee, "pthread_mutex_lock omp_set_lock __kmpc_critical*");
      const bool barrier = matches_any(callee, "__kmpc_barrier __kmpc_fork_call pthread_barrier_wait");
      if (atomic || barrier)
        call("autobuild_synchronise", {builder_.getInt64(atomic), builder_.getInt64(barrier)});
    }
    if (uncounted == 0 || block_.getFirstInsertionPt() == block_.end()) return;
    builder_.SetInsertPoint(&block_, block_.getFirstInsertionPt());
    call("autobuild_execute", {builder_.getInt64(uncounted)});
  }

 private:
  static Value* address_of(Instruction& instruction) {
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) return update->getPointerOperand();
    if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) return exchange->getPointerOperand();
    return getLoadStorePointerOperand(&instruction);
  }

  static StringRef callee_of(const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && call->getCalledFunction() != nullptr ? call->getCalledFunction()->getName()
                                                                   : "";
  }

  void call(StringRef name, SmallVector<Value*, 3> arguments) {
    Type* word = builder_.getInt64Ty();
    for (Value*& each : arguments)
      each = each->getType()->isPointerTy() ? builder_.CreatePtrToInt(each, word)
                                            : builder_.CreateZExt(each, word);
    auto* type = FunctionType::get(builder_.getVoidTy(), SmallVector<Type*>(arguments.size(), word), false);
    builder_.CreateCall(block_.getModule()->getOrInsertFunction(name, type), arguments);
  }

  BasicBlock& block_;
  IRBuilder<> builder_;
};

struct WatchAccesses : PassInfoMixin<WatchAccesses> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    const std::vector<Function*> functions = countable_functions(module);
    if (functions.empty() || module.getFunction("autobuild_touch") != nullptr)
      return PreservedAnalyses::all();
    std::unique_ptr<Module> runtime = load_runtime(module);
    if (!runtime) return PreservedAnalyses::all();
    for (Function* function : functions) {
      for (BasicBlock& block : *function) BlockWatcher(block).instrument();
      forget_purity(*function);
    }
    Linker::linkModules(module, std::move(runtime));
    return PreservedAnalyses::none();
  }
};

}  // namespace
}  // namespace autobuild

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {
      LLVM_PLUGIN_API_VERSION, "autobuild-reuse", "1", [](llvm::PassBuilder& builder) {
        builder.registerOptimizerLastEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
          passes.addPass(autobuild::WatchAccesses());
        });
      }};
}
