#include "image/cpu_code.h"

#include "image/encoding.h"

namespace sateen::image {

using cpu_abi::Triple;

bool Launches::includes(const Launches& other) const {
  return (any_shape() || block == other.block) && (wide_grid || !other.wide_grid) &&
         (wide_memory || !other.wide_memory);
}

void Launches::append_options(std::vector<std::string>& arguments) const {
  if (!any_shape())
    arguments.insert(arguments.end(), {"--block", fmt::format("{},{},{}", block[0], block[1], block[2])});
  if (wide_grid) arguments.emplace_back("--wide-grid");
  if (wide_memory) arguments.emplace_back("--wide-memory");
}

NewAttachment attach(const CpuCode& code, std::string object) {
  NewAttachment attachment{AttachmentKind::kCpuCode, std::move(object)};
  put(attachment.label, code.abi);
  put_counted(attachment.label, code.target);
  put(attachment.label, code.kernel, code.launches.block, uint8_t{code.launches.wide_grid},
      uint8_t{code.launches.wide_memory});
  return attachment;
}

std::vector<CpuCode> read_cpu_code(const Image& image) {
  std::vector<CpuCode> found;
  for (const Attachment& attachment : image.attachments()) {
    if (attachment.kind != AttachmentKind::kCpuCode) continue;
    Reader label(attachment.label);
    const auto abi = label.number<uint32_t>();
    if (abi > cpu_abi::kVersion) continue;
    found.push_back({abi,
                     std::string(label.counted()),
                     label.number<uint32_t>(),
                     {label.number<Triple>(), label.number<uint8_t>() != 0, label.number<uint8_t>() != 0},
                     attachment.contents});
  }
  return found;
}

void CpuRequest::merge(const CpuRequest& other) {
  targets.insert(targets.end(), other.targets.begin(), other.targets.end());
  blocks.insert(blocks.end(), other.blocks.begin(), other.blocks.end());
  large_memory |= other.large_memory;
  sites.insert(sites.end(), other.sites.begin(), other.sites.end());
}

NewAttachment attach(const CpuRequest& request) {
  NewAttachment attachment{AttachmentKind::kCpuRequest};
  std::string& out = attachment.label;
  put(out, uint8_t{request.large_memory}, static_cast<uint32_t>(request.targets.size()));
  for (const std::string& target : request.targets) put_counted(out, target);
  put(out, static_cast<uint32_t>(request.blocks.size()));
  for (const Triple& block : request.blocks) put(out, block);
  put(out, static_cast<uint32_t>(request.sites.size()));
  for (const LaunchSite& site : request.sites) {
    put_counted(out, site.kernel);
    put(out, site.block);
  }
  return attachment;
}

std::optional<CpuRequest> read_cpu_request(const Image& image) {
  const auto found = std::ranges::find(image.attachments(), AttachmentKind::kCpuRequest, &Attachment::kind);
  if (found == image.attachments().end()) return std::nullopt;
  Reader label(found->label);
  CpuRequest request{.large_memory = label.number<uint8_t>() != 0};
  for (auto count = label.number<uint32_t>(); count > 0; --count) request.targets.emplace_back(label.counted());
  for (auto count = label.number<uint32_t>(); count > 0; --count) request.blocks.push_back(label.number<Triple>());
  for (auto count = label.number<uint32_t>(); count > 0; --count)
    request.sites.push_back({std::string(label.counted()), label.number<Triple>()});
  return request;
}

}  // namespace sateen::image
