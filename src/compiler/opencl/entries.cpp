// What a kernel knows of its launch is its entry's last argument. Functions that ask for it are inlined into the entry.
#include "compiler/opencl/entries.h"

#include <fmt/ranges.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/frontend/image_tables.h"
#include "compiler/passes/reachability.h"
#include "image/opencl_abi.h"
#include "support/error.h"

using namespace llvm;

namespace sateen::opencl {
namespace {

using Kind = image::OpenClArgument::Kind;

constexpr StringLiteral kLaunchWord = "__sateen_cl_launch_word", kSubGroupSize = "__sateen_cl_sub_group_size";

uint32_t number_at(const MDNode& node, unsigned index) {
  return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

image::OpenClArgument describe_argument(const Function& kernel, unsigned index) {
  const auto text = [&](const char* list) {
    return cast<MDString>(kernel.getMetadata(list)->getOperand(index))->getString().str();
  };
  constexpr Kind kBySpace[] = {Kind::kValue, Kind::kGlobal, Kind::kConstant, Kind::kLocal};
  image::OpenClArgument argument{kBySpace[number_at(*kernel.getMetadata("kernel_arg_addr_space"), index)],
                                 text("kernel_arg_name"), text("kernel_arg_type"), text("kernel_arg_access_qual"),
                                 text("kernel_arg_type_qual")};
  if (const std::string base = text("kernel_arg_base_type"); base == "sampler_t")
    argument.kind = Kind::kSampler;
  else if (argument.access != "none")
    argument.kind = Kind::kImage, argument.type = base;
  return argument;
}

std::string hinted_type(const MDNode& hint) {
  Type* const type = mdconst::extract<Constant>(hint.getOperand(0))->getType();
  const unsigned bits = type->getScalarSizeInBits();
  std::string name = bits == 64 ? "double" : "float";
  if (type->isIntOrIntVectorTy())
    name = std::string(number_at(hint, 1) != 0 ? "" : "u") + (bits == 8    ? "char"
                                                              : bits == 16 ? "short"
                                                              : bits == 32 ? "int"
                                                                           : "long");
  const auto* vector = dyn_cast<FixedVectorType>(type);
  return vector ? name + std::to_string(vector->getNumElements()) : name;
}

/// Whether it can tell nothing of its group: it has no local memory, and learns its place from get_global_id alone.
bool ignores_group(const Function& function, SmallPtrSetImpl<const Function*>& seen) {
  if (function.getName() == "_Z13get_global_idj" || !seen.insert(&function).second) return true;
  if (function.isDeclaration())
    return !function.getName().starts_with("__sateen_") ||
           none_of(ArrayRef<StringRef>{"_idx", "_dim", "lane", "barrier", "warp", "ballot", "shuffle", "sub_group"},
                   [&](StringRef part) { return function.getName().contains(part); });
  return all_of(instructions(function), [&](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return !call || (call->getCalledFunction() && ignores_group(*call->getCalledFunction(), seen));
  });
}

image::OpenClKernel describe(Function& function) {
  image::OpenClKernel kernel;
  for (unsigned index = 0; index < function.arg_size(); ++index)
    kernel.arguments.push_back(describe_argument(function, index));
  std::vector<std::string> attributes;
  const auto read = [&](const char* name) {
    std::vector<uint32_t> numbers;
    const MDNode* const node = function.getMetadata(name);
    for (unsigned i = 0; node && i < node->getNumOperands(); ++i) numbers.push_back(number_at(*node, i));
    if (node) attributes.push_back(fmt::format("{}({})", name, fmt::join(numbers, ",")));
    return numbers;
  };
  copy(read("reqd_work_group_size"), kernel.required_size.begin());
  read("work_group_size_hint");
  copy(read("intel_reqd_sub_group_size"), &kernel.required_sub_group_size);
  if (const MDNode* hint = function.getMetadata("vec_type_hint"))
    attributes.push_back(fmt::format("vec_type_hint({})", hinted_type(*hint)));
  kernel.attributes = fmt::to_string(fmt::join(attributes, " "));
  if (!is_contained({0U, 8U, 16U, 32U}, kernel.required_sub_group_size))
    throw UserError("the kernel '{}' asks for sub-groups of {}, and there are 8, 16 and 32", function.getName().str(),
                    kernel.required_sub_group_size);
  SmallPtrSet<const Function*, 16> seen;
  kernel.ignores_group = ignores_group(function, seen) && frontend::static_shared_bytes(function) == 0 &&
                         none_of(kernel.arguments, [](const auto& each) { return each.kind == Kind::kLocal; });
  return kernel;
}

class EntryBuilder {
 public:
  EntryBuilder(Function& body, const image::OpenClKernel& kernel) : body_(body), kernel_(kernel) {}

  void build() {
    declare();
    builder_.SetInsertPoint(BasicBlock::Create(context_, "entry", entry_));
    SmallVector<Value*> arguments;
    for (const auto [index, argument] : enumerate(kernel_.arguments))
      arguments.push_back(value_of(argument.kind, entry_->getArg(index)));
    CallInst* const call = builder_.CreateCall(&body_, arguments);
    call->setAttributes(body_.getAttributes().removeFnAttributes(context_));
    builder_.CreateRetVoid();
    absorb(*call);
    if (kernel_.ignores_group) return_past_the_range();
    answer_questions();
  }

 private:
  void declare() {
    SmallVector<Type*> types;
    for (const auto [argument, own] : zip(kernel_.arguments, body_.args()))
      types.push_back(is_contained({Kind::kLocal, Kind::kSampler}, argument.kind) ? builder_.getInt32Ty()
                                                                                  : own.getType());
    types.push_back(builder_.getPtrTy());
    entry_ = Function::Create(FunctionType::get(builder_.getVoidTy(), types, false), GlobalValue::ExternalLinkage, "",
                              module_);
    entry_->takeName(&body_);
    entry_->setCallingConv(CallingConv::PTX_Kernel);
    entry_->addFnAttrs(AttrBuilder(context_, body_.getAttributes().getFnAttrs()));
    if (const auto [x, y, z] = kernel_.required_size; x != 0 && x * y * z <= 1024)
      entry_->addFnAttr("nvvm.maxntid", std::to_string(x * y * z));
    body_.setName(entry_->getName() + "_body");
    body_.setCallingConv(CallingConv::C);
    body_.setLinkage(GlobalValue::InternalLinkage);

    const auto copy_words = [&](Argument& argument, size_t words) {
      argument.addAttr(Attribute::getWithByValType(context_, ArrayType::get(builder_.getInt64Ty(), words)));
      argument.addAttr(Attribute::getWithAlignment(context_, Align(8)));
    };
    for (const auto [index, argument] : enumerate(kernel_.arguments)) {
      if (argument.kind == Kind::kImage) copy_words(*entry_->getArg(index), sizeof(SateenImage) / 8);
      if (argument.kind != Kind::kValue) continue;
      AttrBuilder attributes(context_, body_.getAttributes().getParamAttrs(index));
      entry_->addParamAttrs(index, attributes);
    }
    copy_words(*entry_->getArg(types.size() - 1), kSateenLaunchWords);
  }

  Value* launch_word(Value* index) {
    Value* const words = entry_->getArg(entry_->arg_size() - 1);
    return builder_.CreateLoad(builder_.getInt64Ty(), builder_.CreateInBoundsGEP(builder_.getInt64Ty(), words, index));
  }

  /// The test comes with the first statement, so that a debugger stops where the parameters have their values.
  void return_past_the_range() {
    BasicBlock& start = entry_->getEntryBlock();
    const auto statement = find_if(start, [](Instruction& each) { return each.getDebugLoc() || each.isTerminator(); });
    BasicBlock* const inside = start.splitBasicBlock(statement, "inside");
    start.back().eraseFromParent();
    builder_.SetInsertPoint(&start);
    builder_.SetCurrentDebugLocation(inside->front().getDebugLoc());
    const auto along_x = [&](const char* name) {
      auto* builtin =
          cast<Function>(module_.getOrInsertFunction(name, builder_.getInt32Ty(), builder_.getInt32Ty()).getCallee());
      builtin->setDoesNotAccessMemory();
      return builder_.CreateCall(builtin, builder_.getInt32(0));
    };
    Value* const first = builder_.CreateNSWMul(along_x("__sateen_block_idx"), along_x("__sateen_block_dim"));
    Value* const item = builder_.CreateNSWAdd(first, along_x("__sateen_thread_idx"));
    Value* const items =
        builder_.CreateTrunc(launch_word(builder_.getInt32(kSateenItemsAlongX)), builder_.getInt32Ty());
    BasicBlock* const past = BasicBlock::Create(context_, "past", entry_);
    builder_.CreateCondBr(builder_.CreateICmpSLT(item, items), inside, past);
    builder_.SetInsertPoint(past);
    builder_.CreateRetVoid();
  }

  Value* value_of(Kind kind, Argument* passed) {
    if (kind == Kind::kSampler) return builder_.CreateIntToPtr(passed, builder_.getPtrTy());
    if (kind != Kind::kLocal) return passed;
    Type* const bytes = ArrayType::get(builder_.getInt8Ty(), 0);
    GlobalVariable* const dynamic = module_.getOrInsertGlobal("__local_arguments", bytes, [&] {
      return new GlobalVariable(module_, bytes, false, GlobalValue::ExternalLinkage, nullptr, "__local_arguments",
                                nullptr, GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_SHARED);
    });
    dynamic->setAlignment(Align(128));
    return builder_.CreateInBoundsPtrAdd(builder_.CreateAddrSpaceCast(dynamic, builder_.getPtrTy()),
                                         builder_.CreateZExt(passed, builder_.getInt64Ty()));
  }

  bool asks(Function* function) {
    const auto [found, is_new] = asking_.try_emplace(function);
    if (is_new)
      found->second = any_of(reachable_from({function}), [](const GlobalValue* value) {
        return value->getName() == kLaunchWord || value->getName() == kSubGroupSize;
      });
    return found->second;
  }

  SmallVector<CallBase*, 8> expand(CallBase& call, int depth) {
    constexpr int kDeepest = 100;
    InlineFunctionInfo inlined;
    if (depth == kDeepest || !InlineFunction(call, inlined).isSuccess())
      throw UserError("the kernel '{}' has recursion, which OpenCL C does not allow", entry_->getName().str());
    return inlined.InlinedCallSites;
  }

  /// Clang's kernel only calls a function with the statements, which other kernels may call too. A copy of that becomes
  /// the entry's own code, so that tools show one frame: a call with no location leaves inlined code its scopes.
  void absorb(CallInst& call) {
    stripDebugInfo(body_);
    const std::string statements = "__clang_ocl_kern_imp_" + entry_->getName().str();
    for (CallBase* inner : expand(call, 0)) {
      if (inner->getCalledOperand()->getName() != statements) continue;
      ValueToValueMapTy unused;
      Function* const copy = CloneFunction(inner->getCalledFunction(), unused);
      inner->setCalledFunction(copy);
      expand(*inner, 0);
      DISubprogram* const source = copy->getSubprogram();
      copy->eraseFromParent();
      if (source) source->replaceLinkageName(nullptr);
      return entry_->setSubprogram(source);
    }
  }

  void answer_questions() {
    SmallVector<std::pair<CallBase*, int>> pending;
    for (Instruction& instruction : instructions(*entry_))
      if (auto* call = dyn_cast<CallBase>(&instruction)) pending.emplace_back(call, 0);
    while (!pending.empty()) {
      const auto [call, depth] = pending.pop_back_val();
      Function* const callee = call->getCalledFunction();
      if (!callee || !asks(callee)) continue;
      if (callee->isDeclaration()) {
        builder_.SetInsertPoint(call);
        const uint32_t size = kernel_.required_sub_group_size != 0 ? kernel_.required_sub_group_size : 32;
        call->replaceAllUsesWith(callee->getName() == kLaunchWord ? launch_word(call->getArgOperand(0))
                                                                  : builder_.getInt32(size));
        call->eraseFromParent();
        continue;
      }
      for (CallBase* inner : expand(*call, depth)) pending.emplace_back(inner, depth + 1);
    }
  }

  Function& body_;
  const image::OpenClKernel& kernel_;
  Module& module_ = *body_.getParent();
  LLVMContext& context_ = module_.getContext();
  IRBuilder<> builder_{context_};
  Function* entry_ = nullptr;
  DenseMap<Function*, bool> asking_;
};

}  // namespace

std::map<std::string, image::OpenClKernel> add_entries(Module& module) {
  std::map<std::string, image::OpenClKernel> kernels;
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (!frontend::is_kernel(*function)) continue;
    const image::OpenClKernel& kernel = kernels[function->getName().str()] = describe(*function);
    EntryBuilder(*function, kernel).build();
  }
  return kernels;
}

}  // namespace sateen::opencl
