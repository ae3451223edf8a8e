// What both executors need done to portable IR before it is optimised.
#pragma once
#include "compiler/cpu/memory_layout.h"
#include "image/image.h"

namespace sateen::cpu {

/// Marks a function that only passes its arguments on to the driver.
inline constexpr const char* kServiceAttribute = "sateen-service";

/// Defines each warp collective of the portable IR in terms of Builtin::kWarp.
void define_collectives(llvm::Module& module);

/// Narrows the built-ins down to those of Builtin, makes division safe, and refuses calls to what is not defined.
void prepare(llvm::Module& module);

/// Lets no access count on more than a scalar's alignment. An OpenCL buffer may be the program's own memory, which a
/// GPU would have copied to an aligned place.
void relax_alignment(llvm::Module& module);

/// Adds `void()`, which calls the kernel with the arguments in the launch's buffer.
llvm::Function* build_entry(llvm::Module& module, const image::Kernel& kernel, Placement& placement);

}  // namespace sateen::cpu
