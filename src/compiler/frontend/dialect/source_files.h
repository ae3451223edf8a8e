// The files as Clang is to see them: launches in the form that it reads, and none of NVIDIA's headers.
#pragma once
#include <llvm/Support/VirtualFileSystem.h>

namespace sateen::frontend {

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_source_files();

}  // namespace sateen::frontend
