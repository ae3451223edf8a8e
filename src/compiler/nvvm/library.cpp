#include "compiler/nvvm/library.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "image/image.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"

using namespace llvm;

namespace sateen::nvvm {
namespace {

/// Where an intrinsic returns {i32, i1}, the library's function returns an i64 with the flag above the value.
Value* unpack_flag(IRBuilder<>& builder, Value* packed, Type* type) {
  Value* pair = builder.CreateInsertValue(PoisonValue::get(type), builder.CreateTrunc(packed, builder.getInt32Ty()), 0);
  return builder.CreateInsertValue(pair, builder.CreateIsNotNull(builder.CreateLShr(packed, 32)), 1);
}

void match_signature(Function& declared, FunctionType* actual) {
  if (declared.getFunctionType() == actual) return;
  LLVMContext& context = declared.getContext();
  // Numba's None is a null pointer.
  const bool gives_none = actual->getReturnType()->isVoidTy();
  Type* expected = gives_none ? static_cast<Type*>(PointerType::getUnqual(context))
                              : StructType::get(Type::getInt32Ty(context), Type::getInt1Ty(context));
  if ((!gives_none && !actual->getReturnType()->isIntegerTy(64)) ||
      declared.getFunctionType() != FunctionType::get(expected, actual->params(), false))
    throw UserError("{} is declared with the wrong type", declared.getName().str());
  for (User* user : to_vector(declared.users())) {
    auto* call = dyn_cast<CallInst>(user);
    if (!call) throw UserError("{} can only be called", declared.getName().str());
    IRBuilder<> builder(call);
    Value* result = builder.CreateCall(actual, &declared, to_vector_of<Value*>(call->args()));
    call->replaceAllUsesWith(gives_none ? Constant::getNullValue(expected) : unpack_flag(builder, result, expected));
    call->eraseFromParent();
  }
}

}  // namespace

Library::Library(LLVMContext& context) {
  const std::string path = installation_root() / "lib/sateen/nvvm.image", bytes = read_file(path);
  const std::string relocatable = image::Image(bytes).code(image::CodeKind::kRelocatable).bytes;
  bitcode_ = image::Image(relocatable).portable_ir().bytes;
  auto read = getLazyBitcodeModule(MemoryBufferRef(bitcode_, "library"), context, true);
  if (!read) throw UserError("{} is damaged: {}", path, toString(read.takeError()));
  module_ = std::move(*read);
}

Library::~Library() = default;

std::string Library::rename_intrinsics(std::string_view text) const {
  constexpr std::string_view kStart = "llvm.nvvm.";
  std::string result;
  for (size_t at = 0; (at = text.find(kStart)) != std::string_view::npos;) {
    const StringRef name = StringRef(text).substr(at).take_while([](char c) { return isAlnum(c) || c == '.'; });
    std::string own = "nvvm_" + name.substr(kStart.size()).str();
    std::ranges::replace(own, '.', '_');
    const std::string_view before = text.substr(0, at);
    const bool is_ours = (before.ends_with('@') || before.ends_with("@\"")) && module_->getFunction(own);
    (result += before) += is_ours ? StringRef(own) : name;
    text.remove_prefix(at + name.size());
  }
  return result += text;
}

void Library::link_into(Module& module) && {
  for (Function& function : module)
    if (const Function* own = module_->getFunction(function.getName()); own && function.isDeclaration())
      match_signature(function, own->getFunctionType());
  if (Error error = module_->materializeMetadata()) throw InternalError("{}", toString(std::move(error)));
  StripDebugInfo(*module_);
  if (NamedMDNode* flags = module_->getModuleFlagsMetadata()) flags->eraseFromParent();
  const auto internalize = [](Module& linked, const StringSet<>& names) {
    for (const auto& name : names) {
      auto* function = linked.getFunction(name.getKey());
      if (!function || function->isDeclaration()) continue;
      function->setComdat(nullptr);
      function->setLinkage(GlobalValue::InternalLinkage);
      function->addFnAttr(Attribute::AlwaysInline);
    }
  };
  if (Linker::linkModules(module, std::move(module_), Linker::LinkOnlyNeeded, internalize))
    throw InternalError("the library for NVVM IR does not link");
}

}  // namespace sateen::nvvm
