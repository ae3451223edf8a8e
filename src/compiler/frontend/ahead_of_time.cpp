#include "compiler/frontend/ahead_of_time.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/raw_ostream.h>

#include <set>

#include "compiler/frontend/block_shapes.h"
#include "compiler/frontend/clang_flags.h"
#include "compiler/frontend/launch_sites.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/process.h"

namespace sateen::frontend {
namespace {

using image::CpuCode;

struct Piece {
  CpuCode code;
  std::string object;
  ProcessResult helper;
};

/// Every target has code for any launch. By default, a processor without AVX2 gets that alone.
std::vector<Piece> plan(const image::Image& image, const image::CpuRequest& request, const Options& options) {
  const bool is_arm = host_architecture(options) == "aarch64";
  std::set<std::string> targets(request.targets.begin(), request.targets.end());
  if (targets.empty())
    targets = is_arm ? std::set<std::string>{"aarch64"} : std::set<std::string>{"x86-64", "x86-64-v3", "x86-64-v4"};
  const auto shapes = choose_block_shapes(image, request);
  std::vector<Piece> pieces;
  for (const std::string& target : targets) {
    if ((target == "aarch64") != is_arm)
      throw UserError("--cpu-targets names {}, and the host code is for {}", target, host_architecture(options));
    const auto add = [&](uint32_t kernel, image::Launches launches) {
      pieces.push_back({{.target = target, .kernel = kernel, .launches = launches}});
    };
    add(CpuCode::kVariables, {});
    for (uint32_t kernel = 0; kernel < shapes.size(); ++kernel) {
      add(kernel, {.wide_grid = true, .wide_memory = true});
      if (target == "x86-64" && request.targets.empty()) continue;
      for (const cpu_abi::Triple& block : shapes[kernel]) {
        add(kernel, {.block = block});
        if (request.large_memory) add(kernel, {.block = block, .wide_memory = true});
      }
    }
  }
  return pieces;
}

void lower(Piece& piece, const image::Image& image, const std::string& input, const std::string& output) try {
  const std::string helper = installation_root() / "libexec/sateen-lower";
  std::vector<std::string> command = {helper, "cpu",         "--image",         input,         "--output",
                                      output, "--processor", piece.code.target, "--standalone"};
  if (piece.code.kernel == CpuCode::kVariables)
    command.emplace_back("--variables");
  else
    command.insert(command.end(), {"--kernel", image.kernels()[piece.code.kernel].name});
  piece.code.launches.append_options(command);
  piece.helper = run_process(command, ProcessOutput::kCapture);
  if (piece.helper.status.value_or(0) == 0) piece.object = read_file(output);
} catch (const UserError& error) {
  piece.helper = {.output = error.what()};
}

}  // namespace

std::string embed_cpu_code(const std::string& bytes, const image::CpuRequest& request, const Options& options) {
  const image::Image image(bytes);
  if (!image.has(image::CodeKind::kPortableIr) || (image.kernels().empty() && image.variables().empty())) return bytes;
  std::vector<Piece> pieces = plan(image, request, options);
  const TemporaryFolder scratch;
  const std::string input = scratch.path() / "image";
  write_file(input, bytes);
  llvm::parallelFor(0, pieces.size(), [&](size_t index) {
    lower(pieces[index], image, input, scratch.path() / fmt::format("{}.so", index));
  });

  std::vector<image::NewAttachment> attachments;
  std::set<uint32_t> refused;
  for (Piece& piece : pieces) {
    const uint32_t kernel = piece.code.kernel;
    if (!piece.object.empty()) {
      attachments.push_back(image::attach(piece.code, std::move(piece.object)));
      continue;
    }
    const bool is_kernel = kernel != CpuCode::kVariables;
    const std::string message =
        fmt::format("no {} code for {}: {}", piece.code.target,
                    is_kernel ? "the kernel " + llvm::demangle(image.kernels()[kernel].name) : "device variables",
                    llvm::StringRef(piece.helper.output).rtrim().str());
    if (!is_kernel || piece.helper.status != cpu_abi::kRefusedStatus) throw UserError("{}", message);
    if (options.warnings && refused.insert(kernel).second) llvm::errs() << "warning: " << message << '\n';
  }
  return image.with(attachments);
}

std::string finish_ahead_of_time(const std::string& image, const llvm::Module* host, const Options& options) {
  if (!options.ahead_of_time) return image;
  image::CpuRequest request = *options.ahead_of_time;
  if (host) request.sites = find_launch_sites(*host);
  if (!options.relocatable) return embed_cpu_code(image, request, options);
  return image::Image(image).with({{image::attach(request)}});
}

}  // namespace sateen::frontend
