// The files as Clang is to see them: launches in the form that it reads, repairs made, and none of NVIDIA's headers.
#pragma once
#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/frontend/dialect/source_edits.h"

namespace sateen::frontend {

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_source_files(const SourceEdits& edits);

}  // namespace sateen::frontend
