// The device link: joins the IR of relocatable objects, and only then writes PTX.
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>

#include <set>

#include "compiler/frontend/ahead_of_time.h"
#include "compiler/frontend/clang_flags.h"
#include "compiler/frontend/compile.h"
#include "compiler/frontend/device_code.h"
#include "compiler/frontend/host_module.h"
#include "compiler/passes/host_targets.h"
#include "compiler/passes/quiet_context.h"
#include "image/amd_code.h"
#include "image/ptx_text.h"
#include "support/error.h"

using namespace llvm;

namespace sateen::frontend {
namespace {

using image::CodeKind;

struct Unit {
  std::string file;
  std::string identity;
  std::vector<image::Code> code;  ///< Those that it has of the older, the portable and the native IR, in that order.
  bool from_archive = false;
  std::optional<image::CpuRequest> ahead_of_time;
  std::vector<std::string> amd_targets;

  const image::Code& code_for(Side side) const {
    if (side == Side::kNative) return code.back();
    return code[side == Side::kPortable && code.front().kind == CodeKind::kOlderIr ? 1 : 0];
  }
};

Unit unit_of(const image::Image& image, const std::string& name, bool from_archive) {
  Unit unit{name, image.identity(), {}, from_archive, image::read_cpu_request(image), image::read_amd_requests(image)};
  for (const CodeKind kind : {CodeKind::kOlderIr, CodeKind::kPortableIr, CodeKind::kNativeIr})
    if (image.has(kind)) unit.code.push_back(image.code(kind));
  if (unit.code.empty()) throw UserError("{} has no device code that can be linked; compile it with -rdc=true", name);
  return unit;
}

class Inputs {
 public:
  /// What is no object and no archive is left for the host's linker to judge.
  void read(const std::string& path) {
    if (const auto file = expectedToOptional(object::createBinary(path))) scan(*file->getBinary(), path, false);
  }

  /// Takes what -ptx, -cubin or -fatbin wrote, and leaves any other file.
  void read_image(const std::string& path) {
    const auto file = MemoryBuffer::getFile(path);
    if (!file || identify_magic((*file)->getBuffer()) != file_magic::unknown) return;
    const auto bytes = image::image_in((*file)->getBuffer());
    if (!bytes) return;
    const image::Image outer(*bytes);
    const std::string inner = outer.has(CodeKind::kRelocatable) ? outer.code(CodeKind::kRelocatable).bytes : *bytes;
    units_.push_back(unit_of(image::Image(inner), path, false));
  }

  /// Objects come before the members of archives, so that their definitions win.
  std::vector<Unit> unlinked() {
    std::vector<Unit> found;
    for (const bool from_archive : {false, true})
      for (Unit& unit : units_)
        if (unit.from_archive == from_archive && linked_.insert(unit.identity).second) found.push_back(std::move(unit));
    return found;
  }

 private:
  void scan(const object::Binary& binary, const std::string& name, bool from_archive) {
    if (const auto* file = dyn_cast<object::ObjectFile>(&binary); file && file->isRelocatableObject())
      scan_object(*file, name, from_archive);
    const auto* archive = dyn_cast<object::Archive>(&binary);
    if (!archive) return;
    Error error = Error::success();
    for (const object::Archive::Child& child : archive->children(error))
      if (const auto member = expectedToOptional(child.getAsBinary()))
        scan(**member, fmt::format("{}({})", name, (*member)->getFileName().str()), true);
    if (error) throw UserError("{} is damaged: {}", name, toString(std::move(error)));
  }

  void scan_object(const object::ObjectFile& file, const std::string& name, bool from_archive) {
    for (const object::SymbolRef& symbol : file.symbols()) {
      StringRef symbol_name = expectedToOptional(symbol.getName()).value_or("");
      if (symbol_name.consume_front(kLinkPrefix) &&
          !(expectedToOptional(symbol.getFlags()).value_or(0) & object::SymbolRef::SF_Undefined))
        linked_.insert(symbol_name.str());
    }
    for (const object::SectionRef& section : file.sections()) {
      if (expectedToOptional(section.getName()) != StringRef(kRelocatableSection)) continue;
      for (StringRef rest = expectedToOptional(section.getContents()).value_or(""); !rest.empty();) {
        const image::Image image(rest);
        units_.push_back(unit_of(image, name, from_archive));
        rest = rest.drop_front(image.bytes().size());
      }
    }
  }

  std::vector<Unit> units_;
  std::set<std::string> linked_;
};

void settle_duplicates(Module& next, const Module& joined, const Unit& unit) {
  for (GlobalValue& value : next.global_values()) {
    const GlobalValue* earlier = joined.getNamedValue(value.getName());
    const auto is_strong = [](const GlobalValue& each) { return each.hasExternalLinkage() && !each.isDeclaration(); };
    if (!earlier || !is_strong(*earlier) || !is_strong(value)) continue;
    // The host's linker would not take such a member at all.
    if (!unit.from_archive)
      throw UserError("{} defines the device symbol '{}' a second time", unit.file, demangle(value.getName()));
    value.setLinkage(GlobalValue::WeakAnyLinkage);
  }
}

/// Objects from the first release pass every class as a copy of its bytes. Where they meet later ones, the definition
/// decides.
void settle_class_arguments(Function& function) {
  for (User* user : function.users()) {
    auto* call = dyn_cast<CallBase>(user);
    if (!call || call->getCalledFunction() != &function) continue;
    for (const Argument& parameter : function.args()) {
      call->removeParamAttr(parameter.getArgNo(), Attribute::ByVal);
      if (parameter.hasByValAttr()) call->addParamAttr(parameter.getArgNo(), parameter.getAttribute(Attribute::ByVal));
    }
  }
}

DeviceCode link(std::span<const Unit> units, Side side, bool line_info) {
  LLVMContext context;
  show_only_errors(context);
  std::unique_ptr<Module> joined;
  nvidia::Architecture architecture{.number = 0};
  for (const Unit& unit : units) {
    const image::Code& code = unit.code_for(side);
    if (code.architecture >= architecture.number) architecture = {code.architecture, code.exact};
    auto next = parseBitcodeFile(MemoryBufferRef(code.bytes, unit.file), context);
    if (!next) throw UserError("the device code of {} is damaged: {}", unit.file, toString(next.takeError()));
    if (!joined) {
      joined = std::move(*next);
      continue;
    }
    settle_duplicates(**next, *joined, unit);
    if (Linker::linkModules(*joined, std::move(*next)))
      throw UserError("the device code of {} does not link", unit.file);
  }
  for (Function& function : *joined) settle_class_arguments(function);
  return finished_code(*joined, architecture, side, line_info);
}

std::vector<DeviceCode> link_passes(std::span<const Unit> units, const Options& options) {
  const nvidia::Session session;
  std::vector<DeviceCode> passes;
  if (all_of(units, [](const Unit& unit) { return unit.code.front().kind != CodeKind::kNativeIr; })) {
    passes.push_back(link(units, Side::kPortable, options.line_info));
    const uint32_t portable = passes.front().code.front().architecture;
    if (all_of(units, [&](const Unit& unit) { return unit.code_for(Side::kOlder).architecture < portable; }))
      passes.push_back(link(units, Side::kOlder, options.line_info));
  }
  if (any_of(units, [](const Unit& unit) { return unit.code.back().kind == CodeKind::kNativeIr; }))
    passes.push_back(link(units, Side::kNative, options.line_info));
  for (const std::string& warning : passes.front().warnings)
    if (options.warnings) errs() << warning << '\n';
  return passes;
}

std::optional<image::CpuRequest> joined_request(std::span<const Unit> units, const Options& options) {
  std::optional<image::CpuRequest> request = options.ahead_of_time;
  for (const Unit& unit : units)
    if (unit.ahead_of_time) (request ? *request : request.emplace()).merge(*unit.ahead_of_time);
  return request;
}

std::string emit_host_object(const std::string& image, std::span<const std::string> identities,
                             const Options& options) {
  initialize_host_targets();
  const std::string triple = host_architecture(options) + "-unknown-linux-gnu";
  LLVMTargetRef target = nullptr;
  char* message = nullptr;
  if (LLVMGetTargetFromTriple(triple.c_str(), &target, &message)) throw InternalError("{}", message);
  const std::unique_ptr<LLVMOpaqueTargetMachine, decltype(&LLVMDisposeTargetMachine)> machine(
      LLVMCreateTargetMachine(target, triple.c_str(), "", "", LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelDefault),
      LLVMDisposeTargetMachine);
  LLVMContext context;
  Module module("device link", context);
  module.setTargetTriple(llvm::Triple(triple));
  define_device_link(module, image, identities);
  LLVMMemoryBufferRef buffer = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), wrap(&module), LLVMObjectFile, &message, &buffer))
    throw InternalError("{}", message);
  return std::unique_ptr<MemoryBuffer>(unwrap(buffer))->getBuffer().str();
}

}  // namespace

DeviceLink link_device_code(std::span<const std::string> inputs, const Options& options) {
  Inputs found;
  for (const std::string& path : inputs) {
    found.read(path);
    found.read_image(path);
  }
  const std::vector<Unit> units = found.unlinked();
  DeviceLink result;
  std::vector<std::string> identities;
  if (!units.empty()) {
    result.image = make_image(link_passes(units, options));
    if (const auto request = joined_request(units, options))
      result.image = embed_cpu_code(result.image, *request, options);
    std::set<std::string> amd_targets = options.amd_targets;
    for (const Unit& unit : units) {
      identities.push_back(unit.identity);
      amd_targets.insert(unit.amd_targets.begin(), unit.amd_targets.end());
    }
    result.image = embed_amd_code(result.image, amd_targets, options);
  }
  result.object = emit_host_object(result.image, identities, options);
  return result;
}

std::string linkable_image(const std::string& relocatable, const Options& options) {
  const Unit unit = unit_of(image::Image(relocatable), "the source", false);
  std::vector<DeviceCode> passes;
  try {
    passes = link_passes({&unit, 1}, options);
  } catch (const UserError&) {  // NOLINT(bugprone-empty-catch)
    // A link with the rest of the program reports what remains.
  }
  passes.push_back({.code = {{CodeKind::kRelocatable, options.portable.number, relocatable}}});
  return make_image(passes);
}

}  // namespace sateen::frontend
