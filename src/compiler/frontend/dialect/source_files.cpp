#include "compiler/frontend/dialect/source_files.h"

#include <llvm/Support/MemoryBuffer.h>

#include "compiler/frontend/dialect/launch_syntax.h"
#include "compiler/frontend/dialect/vendor_headers.h"

namespace sateen::frontend {
namespace {

namespace vfs = llvm::vfs;

class SourceFile : public vfs::File {
 public:
  SourceFile(const vfs::Status& status, std::unique_ptr<llvm::MemoryBuffer> text)
      : status_(vfs::Status::copyWithNewSize(status, text->getBufferSize())), text_(std::move(text)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& /*name*/, int64_t /*size*/,
                                                               bool /*terminated*/, bool /*is_volatile*/) override {
    return std::move(text_);
  }
  std::error_code close() override { return {}; }

 private:
  vfs::Status status_;
  std::unique_ptr<llvm::MemoryBuffer> text_;
};

class SourceFiles : public vfs::ProxyFileSystem {
 public:
  explicit SourceFiles(const SourceEdits& edits) : ProxyFileSystem(vfs::getRealFileSystem()), edits_(edits) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) return file;
    if (is_vendor_header(path.str())) return std::make_error_code(std::errc::no_such_file_or_directory);
    const auto found = (*file)->status();
    if (!found || !found->isRegularFile()) return file;
    auto text = (*file)->getBuffer(path);
    if (!text) return text.getError();
    if (const auto edited = normalize_launches((*text)->getBuffer()))
      text = llvm::MemoryBuffer::getMemBufferCopy(*edited, path);
    if (const auto edited = edits_.apply(found->getUniqueID(), (*text)->getBuffer()))
      text = llvm::MemoryBuffer::getMemBufferCopy(*edited, path);
    return std::make_unique<SourceFile>(*found, std::move(*text));
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    auto found = ProxyFileSystem::status(path);
    if (!found || !found->isRegularFile()) return found;
    auto file = openFileForRead(path);
    return file ? (*file)->status() : file.getError();
  }

 private:
  const SourceEdits& edits_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> make_source_files(const SourceEdits& edits) {
  return llvm::makeIntrusiveRefCnt<SourceFiles>(edits);
}

}  // namespace sateen::frontend
