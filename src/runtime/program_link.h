// Device code that a program links while it runs. sateen-cc does the work, so no LLVM enters the process.
#pragma once
#include <string>
#include <vector>

namespace sateen::runtime {

/// Each function throws UserError with the cause.
class ProgramLink {
 public:
  /// Takes an image, the text that -ptx writes, an object or an archive.
  void add(std::string_view bytes, std::string_view name);
  void complete();
  /// Empty until the link is complete.
  std::string& image() { return image_; }

 private:
  struct Input {
    std::string name, bytes;
    bool is_whole;
  };

  std::vector<Input> inputs_;
  std::string image_;
};

}  // namespace sateen::runtime
