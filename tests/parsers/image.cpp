// Kernel images, their form as text, and their attachments.
#include "image/image.h"

#include <xxhash.h>

#include <cstring>

#include "fuzzing.h"
#include "image/amd_code.h"
#include "image/cpu_code.h"
#include "image/opencl_program.h"
#include "image/ptx_text.h"

namespace {

using namespace sateen::image;

/// With the tables' checksum made right, so that mutations get past it. docs/image-format.md has the offsets.
std::string resealed(std::string bytes) {
  if (bytes.size() < 48) return bytes;
  uint64_t table_bytes = 0;
  std::memcpy(&table_bytes, &bytes[24], sizeof table_bytes);
  if (table_bytes > bytes.size() - 48) return bytes;
  const XXH128_hash_t checksum = XXH3_128bits_withSeed(&bytes[48], table_bytes, XXH3_64bits(bytes.data(), 32));
  std::memcpy(&bytes[32], &checksum, sizeof checksum);
  return bytes;
}

}  // namespace

void try_input(std::string_view input) {
  const std::string bytes = resealed(image_in(input).value_or(""));
  const Image image(bytes);
  for (const Kernel& kernel : image.kernels())
    for (const auto [offset, size] : kernel.parameters) require(uint64_t{offset} + size <= kernel.argument_bytes);
  may_refuse([&] { image.portable_ir(); });
  may_refuse([&] { require(image.ptx_for(900).architecture <= 900); });
  may_refuse([&] { read_cpu_code(image); });
  may_refuse([&] { read_cpu_request(image); });
  may_refuse([&] { read_amd_code(image, {.architecture = "gfx942"}); });
  read_amd_requests(image);

  // What follows the image stands for an OpenCL program's description, which is otherwise compressed.
  const NewAttachment description{AttachmentKind::kOpenClProgram, bytes.substr(image.bytes().size())};
  const std::string longer = image.with({&description, 1});
  require(read_program(Image(longer)).kernels.size() == image.kernels().size());
}
