#include "runtime/program_link.h"

#include "image/image.h"
#include "image/ptx_text.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/process.h"

namespace sateen::runtime {

void ProgramLink::add(std::string_view bytes, std::string_view name) {
  constexpr std::string_view kArchive = "!<arch>\n", kObject = "\177ELF";
  if (bytes == kArchive) return;  // Such as the device runtime's, which is all in headers here.
  if (bytes.starts_with(kArchive) || bytes.starts_with(kObject)) {
    inputs_.push_back({std::string(name), std::string(bytes), false});
    return;
  }
  const auto found = image::image_in(bytes);
  if (!found) throw UserError("the input '{}' of a link does not come from sateen-cc or from Sateen's NVRTC", name);
  const image::Image image(*found);
  inputs_.push_back({std::string(name), std::string(image.bytes()), image.has(image::CodeKind::kPtx)});
}

void ProgramLink::complete() {
  if (inputs_.empty()) throw UserError("the link has no input");
  if (inputs_.size() == 1 && inputs_.front().is_whole) {
    image_ = inputs_.front().bytes;
    return;
  }
  const TemporaryFolder folder;
  const std::filesystem::path output = folder.path() / "linked";
  std::vector<std::string> command{installation_root() / "bin/sateen-cc", "-dlink", "-fatbin", "-o", output};
  for (size_t index = 0; const Input& input : inputs_) {
    // Messages name the file.
    const std::string label = std::filesystem::path(input.name).filename().string().substr(0, 100);
    command.push_back(folder.path() / fmt::format("{}_{}.o", ++index, label));
    write_file(command.back(), input.bytes);
  }
  const std::string log = run_process(command, ProcessOutput::kCapture).output;
  if (!std::filesystem::exists(output)) throw UserError("{}", log.substr(0, log.find_last_not_of('\n') + 1));
  image_ = read_file(output);
}

}  // namespace sateen::runtime
