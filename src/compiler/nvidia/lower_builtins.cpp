// Each built-in gets a body, written below as IR, which the optimiser then inlines.
#include "compiler/nvidia/lower_builtins.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <map>

#include "support/error.h"

using namespace llvm;

namespace sateen::nvidia {
namespace {

/// A name after `__sateen_`, and its definition, in which the function is called `@f`. Intrinsics need no declaration.
using Definitions = std::map<std::string, std::string, std::less<>>;

/// A function that gives what one call gives.
std::string forward(std::string_view type, std::string_view parameters, std::string_view callee,
                    std::string_view arguments) {
  const bool has_result = type != "void";
  return fmt::format("define {0} @f({1}) {{ {4} call {0} {2}({3}) ret {0} {5} }}", type, parameters, callee, arguments,
                     has_result ? "%r =" : "", has_result ? "%r" : "");
}

std::string same(std::string_view type, std::string_view parameters, std::string_view intrinsic) {
  return forward(type, parameters, fmt::format("@llvm.nvvm.{}", intrinsic), parameters);
}

std::string by_axis(std::string_view special_register) {
  return fmt::format(R"(define i32 @f(i32 %axis) {{
    %x = call i32 @llvm.nvvm.read.ptx.sreg.{0}.x()
    %y = call i32 @llvm.nvvm.read.ptx.sreg.{0}.y()
    %z = call i32 @llvm.nvvm.read.ptx.sreg.{0}.z()
    %is_x = icmp eq i32 %axis, 0
    %is_y = icmp eq i32 %axis, 1
    %yz = select i1 %is_y, i32 %y, i32 %z
    %r = select i1 %is_x, i32 %x, i32 %yz
    ret i32 %r }})",
                     special_register);
}

std::string is_in(std::string_view space) {
  return fmt::format(
      "define i32 @f(ptr %p) {{ %in = call i1 @llvm.nvvm.isspacep.{}(ptr %p) %r = zext i1 %in to i32 ret i32 %r }}",
      space);
}

/// Before sm_80 there is no instruction: every lane gathers each member's value in turn.
std::string reduce_by_shuffles(std::string_view step) {
  return fmt::format(R"(define i32 @f(i32 %given, i32 %value) {{
  entry:
    %mask = call i32 @llvm.nvvm.vote.ballot.sync(i32 %given, i1 true)
    br label %next
  next:
    %left = phi i32 [%mask, %entry], [%rest, %next]
    %a = phi i32 [0, %entry], [%r, %next]
    %lane = call i32 @llvm.cttz.i32(i32 %left, i1 true)
    %b = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %mask, i32 %value, i32 %lane, i32 31)
    %both = {}
    %first = icmp eq i32 %left, %mask
    %r = select i1 %first, i32 %b, i32 %both
    %below = sub i32 %left, 1
    %rest = and i32 %left, %below
    %done = icmp eq i32 %rest, 0
    br i1 %done, label %end, label %next
  end:
    ret i32 %r }})",
                     step);
}

void add_collectives(Definitions& all, uint32_t architecture) {
  all["barrier"] = forward("void", "", "@llvm.nvvm.barrier.cta.sync.aligned.all", "i32 0");
  all["barrier_count"] = R"(define i32 @f(i32 %v) { %p = icmp ne i32 %v, 0
    %r = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %p) ret i32 %r })";
  all["named_barrier"] = same("void", "i32 %id, i32 %threads", "barrier.cta.sync.count");
  all["named_barrier_arrive"] = same("void", "i32 %id, i32 %threads", "barrier.cta.arrive.count");
  all["active_mask"] = same("i32", "", "activemask");
  all["warp_sync"] = same("void", "i32 %mask", "bar.warp.sync");
  all["ballot"] = R"(define i32 @f(i32 %mask, i32 %v) { %p = icmp ne i32 %v, 0
    %r = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %p) ret i32 %r })";
  all["match_any"] = same("i32", "i32 %mask, i32 %value", "match.any.sync.i32");
  for (const std::string mode : {"idx", "up", "down", "xor"})
    all["shuffle_" + mode] = same("i32", "i32 %mask, i32 %value, i32 %lane, i32 %control",
                                  fmt::format("shfl.sync.{}.i32", mode == "xor" ? "bfly" : mode));
  for (const std::string operation : {"add", "smin", "smax", "umin", "umax", "and", "or", "xor"}) {
    const bool is_instruction = operation.size() < 4;
    const std::string step =
        is_instruction ? operation + " i32 %a, %b" : fmt::format("call i32 @llvm.{}.i32(i32 %a, i32 %b)", operation);
    const std::string redux = "@llvm.nvvm.redux.sync." + operation.substr(operation.starts_with('s') ? 1 : 0);
    all["reduce_" + operation] = architecture >= 800
                                     ? forward("i32", "i32 %mask, i32 %value", redux, "i32 %value, i32 %mask")
                                     : reduce_by_shuffles(step);
  }
}

Definitions definitions(uint32_t architecture) {
  Definitions all = {
      {"thread_idx", by_axis("tid")},
      {"block_idx", by_axis("ctaid")},
      {"block_dim", by_axis("ntid")},
      {"grid_dim", by_axis("nctaid")},
      {"lane_id", same("i32", "", "read.ptx.sreg.laneid")},
      {"processor_id", same("i32", "", "read.ptx.sreg.smid")},
      {"processor_count", same("i32", "", "read.ptx.sreg.nsmid")},
      {"dynamic_shared_size", same("i32", "", "read.ptx.sreg.dynamic_smem_size")},
      {"is_shared", is_in("shared")},
      {"is_local", is_in("local")},
      {"is_constant", is_in("const")},
      {"shared_address", R"(define i32 @f(ptr %p) { %s = addrspacecast ptr %p to ptr addrspace(3)
        %r = ptrtoint ptr addrspace(3) %s to i32 ret i32 %r })"},
      {"shared_pointer", R"(define ptr @f(i32 %a) { %s = inttoptr i32 %a to ptr addrspace(3)
        %r = addrspacecast ptr addrspace(3) %s to ptr ret ptr %r })"},
      {"clock", same("i64", "", "read.ptx.sreg.clock64")},
      {"nanoseconds", same("i64", "", "read.ptx.sreg.globaltimer")},
      {"sleep", same("void", "i32 %time", "nanosleep")},
      {"exit", same("void", "", "exit")},
  };
  add_collectives(all, architecture);
  return all;
}

constexpr StringRef kPrefix = "__sateen_";

}  // namespace

bool is_builtin(const Function& function) {
  static const Definitions known = definitions(0);
  StringRef name = function.getName();
  if (is_contained({"vprintf", "__assertfail", "malloc", "free"}, name)) return true;
  return name.consume_front(kPrefix) && known.contains(std::string_view(name));
}

void lower_builtins(Module& module, uint32_t architecture) {
  module.getContext().setDiscardValueNames(false);  // The parser needs them.
  for (const auto& [name, text] : definitions(architecture)) {
    Function* declared = module.getFunction((kPrefix + name).str());
    if (!declared || !declared->isDeclaration()) continue;
    const std::string temporary = "sateen." + name;
    std::string definition = text;
    definition.replace(definition.find("@f("), 2, "@" + temporary);
    SMDiagnostic error;
    if (parseAssemblyInto(MemoryBufferRef(definition, name), &module, nullptr, error))
      throw InternalError("the built-in {} does not parse: {}", name, error.getMessage().str());
    Function* defined = module.getFunction(temporary);
    defined->setLinkage(GlobalValue::InternalLinkage);
    defined->addFnAttr(Attribute::AlwaysInline);
    if (declared->isConvergent()) defined->setConvergent();
    declared->replaceAllUsesWith(defined);
    declared->eraseFromParent();
  }
}

}  // namespace sateen::nvidia
