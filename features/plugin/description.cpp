#include "features/plugin/description.hpp"

#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <map>

#include "support/text.hpp"

namespace autobuild {
namespace {

using namespace llvm;

// These mostly fold into other instructions or into nothing, and differ much between front ends.
bool is_free(const Instruction& instruction) {
  if (isa<PHINode, GetElementPtrInst, AllocaInst, FreezeInst, ExtractValueInst, InsertValueInst, TruncInst,
          ZExtInst, SExtInst, BitCastInst, PtrToIntInst, IntToPtrInst>(instruction)) {
    return true;
  }
  if (const auto* branch = dyn_cast<BranchInst>(&instruction)) return branch->isUnconditional();
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic();
}

// The library function that an intrinsic usually becomes. Empty for one that becomes instructions.
std::string library_function(const IntrinsicInst& intrinsic) {
  if (const auto* memory = dyn_cast<MemIntrinsic>(&intrinsic)) {
    const auto* length = dyn_cast<ConstantInt>(memory->getLength());
    if (length != nullptr && length->getZExtValue() <= 128) return "";
  }
  const std::string name = Intrinsic::getBaseName(intrinsic.getIntrinsicID()).split('.').second.str();
  constexpr std::string_view called =
      "memcpy memmove memset sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 pow";
  return matches_any(name, called) ? name : "";
}

// C keeps this as a call for the sake of errno, but computes it in line.
bool is_square_root(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  return callee != nullptr && matches_any(callee->getName(), "sqrt sqrtf llvm.sqrt.*");
}

// What one run of a block executes.
struct Weights {
  std::map<std::string_view, size_t> counts{{"instructions", 0}};
  Words callees;  // outside this file

  void add(const Instruction& instruction) {
    ++counts["instructions"];
    if (const auto* call = dyn_cast<CallBase>(&instruction)) return add_call(*call);
    if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) ++counts["load"];
    if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) ++counts["store"];
    if (isa<BranchInst>(instruction)) ++counts["branch"];
    if (isa<SwitchInst, IndirectBrInst>(instruction)) ++counts["switches"];
    if (isa<BinaryOperator, UnaryOperator, CmpInst>(instruction)) add_arithmetic(*instruction.getOperand(0));
    // An integer division by a constant becomes a multiplication.
    if (instruction.getOpcode() == Instruction::FDiv ||
        (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1)))) {
      ++counts["divides"];
    }
  }

  void add_arithmetic(const Value& operand) {
    ++counts[operand.getType()->isFPOrFPVectorTy() ? "float" : "integer"];
  }

  void add_call(const CallBase& call) {
    if (call.isInlineAsm()) return;
    if (is_square_root(call)) {
      ++counts["divides"];
      return add_arithmetic(call);
    }
    if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&call)) return add_intrinsic(*intrinsic);
    ++counts["calls"];
    const auto* callee = dyn_cast<GlobalValue>(call.getCalledOperand());
    if (callee == nullptr) {
      ++counts["indirect_calls"];
    } else if (callee->isDeclarationForLinker()) {
      callees.push_back(callee->getName().str());
    }
  }

  void add_intrinsic(const IntrinsicInst& intrinsic) {
    if (const std::string name = library_function(intrinsic); !name.empty()) {
      ++counts["calls"];
      callees.push_back(name);
    } else if (isa<MemIntrinsic>(intrinsic)) {
      ++counts["store"];
      if (isa<MemTransferInst>(intrinsic)) ++counts["load"];
    } else if (intrinsic.getIntrinsicID() == Intrinsic::fmuladd) {
      // Clang fuses where Flang leaves a multiplication and an addition.
      ++counts["instructions"];
      counts["float"] += 2;
    } else if (!intrinsic.getType()->isVoidTy()) {
      add_arithmetic(intrinsic);
    }
  }
};

enum class Vectorising { impossible, possible, reorders_floats };

class Describer {
 public:
  Describer(Function& function, FunctionAnalysisManager& analyses, size_t first_block)
      : function_(function),
        analyses_(analyses),
        loops_(analyses.getResult<LoopAnalysis>(function)),
        evolution_(analyses.getResult<ScalarEvolutionAnalysis>(function)) {
    for (const BasicBlock& block : function) numbers_[&block] = first_block++;
  }

  std::string describe(BasicBlock& block) {
    Loop* loop = loops_.getLoopFor(&block);
    Weights weights;
    for (Instruction& instruction : block) {
      if (is_free(instruction)) continue;
      weights.add(instruction);
      if (loop != nullptr && isa<LoadInst, StoreInst>(instruction))
        ++weights.counts[stride(instruction, *loop)];
    }
    if (loop != nullptr) add_loop_shape(block, *loop, weights);

    std::string line = std::to_string(numbers_.lookup(&block));
    for (const auto& [name, count] : weights.counts)
      line += " " + std::string(name) + "=" + std::to_string(count);
    for (const std::string& callee : weights.callees) line += " >" + callee;
    line += reference("taken", own_successor(block));
    if (loop != nullptr && loop->isInnermost()) {
      line += reference("header", loop->getHeader()) + reference("preheader", loop->getLoopPreheader());
    }
    return line + "\n";
  }

 private:
  std::string reference(const std::string& role, const BasicBlock* block) const {
    return block != nullptr ? " @" + role + "=" + std::to_string(numbers_.lookup(block)) : "";
  }

  // A successor that has no other way in runs as often as the branch goes that way: a free edge counter.
  static const BasicBlock* own_successor(const BasicBlock& block) {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch == nullptr || branch->isUnconditional()) return nullptr;
    for (const BasicBlock* successor : branch->successors()) {
      if (successor->getSinglePredecessor() != nullptr) return successor;
    }
    return nullptr;
  }

  void add_loop_shape(const BasicBlock& block, Loop& loop, Weights& weights) {
    const size_t size = weights.counts["instructions"];
    weights.counts["depth"] = size * loop.getLoopDepth();
    if (!loop.isInnermost()) return;
    weights.counts["innermost"] = size;
    if (&block == loop.getHeader()) weights.counts["trips"] = 1;
    if (!verdicts_.contains(&loop)) verdicts_[&loop] = vectorising(loop);
    if (verdicts_[&loop] == Vectorising::possible) weights.counts["vectorisable"] = size;
    if (verdicts_[&loop] == Vectorising::reorders_floats) weights.counts["float_reduction"] = size;
  }

  // Assumes, as the vectoriser does under a run-time check, that narrow indices do not wrap.
  std::string_view stride(Instruction& access, Loop& loop) {
    Value* address = getLoadStorePointerOperand(&access);
    if (evolution_.isLoopInvariant(evolution_.getSCEV(address), &loop)) return "invariant";
    const SCEVAddRecExpr* sequence = PredicatedScalarEvolution(evolution_, loop).getAsAddRec(address);
    if (sequence == nullptr || !sequence->isAffine()) return "irregular";
    const auto* step = dyn_cast<SCEVConstant>(sequence->getStepRecurrence(evolution_));
    const TypeSize size = function_.getParent()->getDataLayout().getTypeAllocSize(getLoadStoreType(&access));
    return step != nullptr && step->getAPInt().abs() == size.getKnownMinValue() ? "unit_stride" : "strided";
  }

  static bool has_scalar_operation(const Loop& loop) {
    return any_of(loop.blocks(), [](const BasicBlock* block) {
      return any_of(*block, [](const Instruction& instruction) {
        if (isa<SwitchInst, IndirectBrInst>(instruction)) return true;
        const auto* call = dyn_cast<CallBase>(&instruction);
        return call != nullptr && !is_free(*call) && !isTriviallyVectorizable(call->getIntrinsicID());
      });
    });
  }

  // The vectoriser's tests of legality, without its cost model, which depends on the processor.
  Vectorising vectorising(Loop& loop) {
    if (!loop.isLoopSimplifyForm() || has_scalar_operation(loop)) return Vectorising::impossible;
    auto& dominators = analyses_.getResult<DominatorTreeAnalysis>(function_);
    PredicatedScalarEvolution evolution(evolution_, loop);
    bool reorders = false;
    for (PHINode& carried : loop.getHeader()->phis()) {
      RecurrenceDescriptor reduction;
      InductionDescriptor induction;
      if (RecurrenceDescriptor::isReductionPHI(&carried, &loop, reduction, nullptr, nullptr, &dominators,
                                               &evolution_)) {
        reorders = reorders || reduction.hasExactFPMath();
      } else if (InductionDescriptor::isInductionPHI(&carried, &loop, evolution, induction, true)) {
        reorders = reorders || induction.getExactFPMathInst() != nullptr;
      } else if (!RecurrenceDescriptor::isFixedOrderRecurrence(&carried, &loop, &dominators)) {
        return Vectorising::impossible;
      }
    }
    if (!analyses_.getResult<LoopAccessAnalysis>(function_).getInfo(loop).canVectorizeMemory()) {
      return Vectorising::impossible;
    }
    return reorders ? Vectorising::reorders_floats : Vectorising::possible;
  }

  Function& function_;
  FunctionAnalysisManager& analyses_;
  LoopInfo& loops_;
  ScalarEvolution& evolution_;
  DenseMap<const BasicBlock*, size_t> numbers_;
  DenseMap<const Loop*, Vectorising> verdicts_;
};

}  // namespace

std::string describe_blocks(Function& function, FunctionAnalysisManager& analyses, size_t first_block) {
  Describer describer(function, analyses, first_block);
  std::string lines;
  for (BasicBlock& block : function) lines += describer.describe(block);
  return lines;
}

}  // namespace autobuild
