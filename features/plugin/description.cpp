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

#include "support/text/text.hpp"

namespace autobuild {
namespace {

using namespace llvm;

// These instructions mostly fold into others or disappear, and their number differs a lot between front ends.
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

// Clang keeps sqrt as a call because it may set errno, but computes it inline.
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
    if (isa<SelectInst>(instruction)) ++counts["select"];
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
    } else if (callee == call.getFunction()) {
      ++counts["recursive_calls"];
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

bool steps_by(const SCEV* expression, uint64_t bytes) {
  const auto* sequence = dyn_cast<SCEVAddRecExpr>(expression);
  if (sequence == nullptr || !sequence->isAffine()) return false;
  const auto* step = dyn_cast<SCEVConstant>(sequence->getOperand(1));
  return step != nullptr && step->getAPInt().abs() == bytes;
}

template <typename Test>
bool any_instruction(const Loop& loop, Test test) {
  return any_of(loop.blocks(), [&](BasicBlock* block) { return any_of(*block, test); });
}

bool is_scalar_call(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && !is_free(*call) && !isTriviallyVectorizable(call->getIntrinsicID());
}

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
      if (loop != nullptr && isa<LoadInst, StoreInst>(instruction)) add_access(instruction, *loop, weights);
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

  // A successor with no other predecessor runs exactly as often as the branch goes that way, so it serves as
  // an edge counter.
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
    const auto [kinds, is_new] = kinds_.try_emplace(&loop);
    if (is_new) {
      kinds->second = {vectorising(loop)};
      if (is_regular_nest(loop)) kinds->second.emplace_back("regular_nest");
      if (const unsigned trips = evolution_.getSmallConstantMaxTripCount(&loop); trips > 0 && trips <= 32)
        kinds->second.emplace_back("short_loop");
    }
    for (const std::string_view kind : kinds->second) weights.counts[kind] = size;
  }

  uint64_t bytes_of(Instruction& access) const {
    return function_.getParent()
        ->getDataLayout()
        .getTypeAllocSize(getLoadStoreType(&access))
        .getKnownMinValue();
  }

  void add_access(Instruction& access, Loop& loop, Weights& weights) {
    const std::string_view kind = stride(access, loop);
    ++weights.counts[kind];
    if (bytes_of(access) <= 2) ++weights.counts["narrow"];
    // The access is consecutive in an outer loop, which loop interchange or tiling would exploit.
    const auto is_consecutive = [&](const SCEV* part) { return steps_by(part, bytes_of(access)); };
    if (kind == "strided" &&
        SCEVExprContains(evolution_.getSCEV(getLoadStorePointerOperand(&access)), is_consecutive))
      ++weights.counts["crosswise"];
  }

  // What a polyhedral optimiser needs: nested, counted, without calls, and with a stride for every access.
  bool is_regular_nest(Loop& loop) {
    return loop.getLoopDepth() > 1 && is_counted(loop) && !any_instruction(loop, [&](Instruction& each) {
             return is_scalar_call(each) ||
                    (isa<LoadInst, StoreInst>(each) && stride(each, loop) == "irregular");
           });
  }

  bool is_counted(Loop& loop) {
    return !isa<SCEVCouldNotCompute>(PredicatedScalarEvolution(evolution_, loop).getBackedgeTakenCount());
  }

  // Assumes, as the vectoriser does under a run-time check, that narrow indices do not wrap.
  std::string_view stride(Instruction& access, Loop& loop) {
    Value* address = getLoadStorePointerOperand(&access);
    if (evolution_.isLoopInvariant(evolution_.getSCEV(address), &loop)) return "invariant";
    const SCEVAddRecExpr* sequence = PredicatedScalarEvolution(evolution_, loop).getAsAddRec(address);
    if (sequence == nullptr || !sequence->isAffine()) return "irregular";
    return steps_by(sequence, bytes_of(access)) ? "unit_stride" : "strided";
  }

  // Applies the vectoriser's legality tests, but not its cost model, which depends on the processor. A loop
  // that fails is named after the first test that it fails.
  std::string_view vectorising(Loop& loop) {
    if (any_instruction(loop, is_scalar_call)) return "scalar_call";
    const auto is_switch = [](const Instruction& each) { return isa<SwitchInst, IndirectBrInst>(each); };
    if (!loop.isLoopSimplifyForm() || any_instruction(loop, is_switch) || !is_counted(loop))
      return "scalar_control";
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
        return "scalar_recurrence";
      }
    }
    if (!analyses_.getResult<LoopAccessAnalysis>(function_).getInfo(loop).canVectorizeMemory()) {
      return "scalar_memory";
    }
    return reorders ? "float_reduction" : "vectorisable";
  }

  Function& function_;
  FunctionAnalysisManager& analyses_;
  LoopInfo& loops_;
  ScalarEvolution& evolution_;
  DenseMap<const BasicBlock*, size_t> numbers_;
  std::map<const Loop*, std::vector<std::string_view>> kinds_;
};

}  // namespace

std::string describe_blocks(Function& function, FunctionAnalysisManager& analyses, size_t first_block) {
  Describer describer(function, analyses, first_block);
  std::string lines;
  for (BasicBlock& block : function) lines += describer.describe(block);
  return lines;
}

}  // namespace autobuild
