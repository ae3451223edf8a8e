// Reads and writes the format of docs/image-format.md. Users' binaries hold it, so a field never changes its meaning.
#include "image/image.h"

#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>

#include "image/encoding.h"
#include "support/error.h"

namespace sateen::image {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x7fSATEEN\n";
constexpr uint32_t kFormatVersion = 1;
/// Raise this when portable IR may call a name that earlier releases do not define.
constexpr uint32_t kBuiltinSet = 1;
constexpr size_t kSizeOffset = 16;
constexpr size_t kChecksumOffset = 32;
constexpr size_t kHeaderBytes = 48;
constexpr uint64_t kMaxBytes = uint64_t{1} << 32;
constexpr int kCompressionLevel = 3;

/// A reader may skip an unknown record only if its tag has this bit.
constexpr uint32_t kOptionalTag = uint32_t{1} << 31;
constexpr uint32_t kKernelTag = 1;
constexpr uint32_t kVariableTag = 2;
constexpr uint32_t kCodeTag = 3;
constexpr uint32_t kAttachmentTag = kOptionalTag | 4;

[[noreturn]] void too_new(std::string_view what, uint32_t number) {
  throw UserError("the kernel image comes from a later release of Sateen ({} {}); upgrade Sateen", what, number);
}

void put_record(std::string& out, uint32_t tag, std::string_view payload) {
  put(out, tag);
  put_counted(out, payload);
}

/// The tables hold each code's checksum, so this stands for the whole image.
XXH128_hash_t table_checksum(std::string_view header, std::string_view tables) {
  return XXH3_128bits_withSeed(tables.data(), tables.size(), XXH3_64bits(header.data(), kChecksumOffset));
}

Kernel read_kernel(Reader reader) {
  Kernel kernel{.name = std::string(reader.counted())};
  kernel.argument_bytes = reader.number<uint32_t>();
  kernel.static_shared_bytes = reader.number<uint32_t>();
  kernel.max_threads = reader.number<uint32_t>();
  for (auto count = reader.number<uint32_t>(); count > 0; --count) {
    const Parameter parameter{reader.number<uint32_t>(), reader.number<uint32_t>()};
    if (uint64_t{parameter.offset} + parameter.size > kernel.argument_bytes)
      damaged("a parameter lies outside its kernel's arguments");
    kernel.parameters.push_back(parameter);
  }
  return kernel;
}

Variable read_variable(Reader reader) {
  Variable variable{std::string(reader.counted()), reader.number<VariableKind>(), reader.number<uint64_t>(),
                    reader.number<uint32_t>()};
  if (variable.kind > VariableKind::kManaged) too_new("variable kind", static_cast<uint32_t>(variable.kind));
  return variable;
}

std::string compress(std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), kCompressionLevel);
  if (ZSTD_isError(size)) throw InternalError("cannot compress device code: {}", ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

/// Adds `bytes` to the code area, and their place there to the record.
void put_stored(std::string& record, std::string& code_area, std::string_view bytes) {
  if (bytes.size() > kMaxBytes) throw UserError("the device code is larger than 4 GiB");
  const std::string packed = compress(bytes);
  put(record, uint64_t{code_area.size()}, uint64_t{packed.size()}, uint64_t{bytes.size()},
      uint64_t{XXH3_64bits(packed.data(), packed.size())});
  code_area += packed;
}

Stored read_stored(Reader& reader, std::string_view code_area) {
  Reader area(code_area);
  area.take(reader.number<uint64_t>());
  const Stored stored{area.take(reader.number<uint64_t>()), reader.number<uint64_t>(), reader.number<uint64_t>()};
  if (stored.size > kMaxBytes) damaged("its code is larger than 4 GiB");
  return stored;
}

std::string assemble(const std::string& tables, const std::string& code_area) {
  std::string out(kMagic);
  put(out, kFormatVersion, kBuiltinSet, uint64_t{kHeaderBytes + tables.size() + code_area.size()},
      uint64_t{tables.size()});
  const XXH128_hash_t checksum = table_checksum(out, tables);
  put(out, checksum.low64, checksum.high64);
  return out + tables + code_area;
}

}  // namespace

bool Image::has_magic(const void* start) {
  return std::strncmp(static_cast<const char*>(start), kMagic.data(), kMagic.size()) == 0;  // NOLINT(*-data-usage)
}

size_t Image::stated_size(const void* start) {
  if (!start || !has_magic(start)) throw UserError("this is no Sateen kernel image; build it with sateen-cc");
  return Reader({static_cast<const char*>(start) + kSizeOffset, sizeof(uint64_t)}).number<uint64_t>();
}

Image::Image(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) throw UserError("this is no Sateen kernel image; build it with sateen-cc");
  Reader reader(bytes.substr(kMagic.size()));
  if (const auto version = reader.number<uint32_t>(); version > kFormatVersion) too_new("format", version);
  const auto builtin_set = reader.number<uint32_t>();
  const auto size = reader.number<uint64_t>();
  const auto table_bytes = reader.number<uint64_t>();
  const XXH128_hash_t stated{reader.number<uint64_t>(), reader.number<uint64_t>()};
  if (size > bytes.size()) damaged("it is cut short");
  const std::string_view tables = reader.take(table_bytes);
  if (!XXH128_isEqual(stated, table_checksum(bytes, tables))) damaged("its tables do not match their checksum");
  if (builtin_set > kBuiltinSet) too_new("built-in set", builtin_set);
  if (size < kHeaderBytes + table_bytes) damaged("its tables pass its end");

  bytes_ = bytes.substr(0, size);
  tables_ = tables;
  identity_ = fmt::format("{:016x}{:016x}", stated.high64, stated.low64);
  for (Reader records(tables); !records.done();) {
    const auto tag = records.number<uint32_t>();
    read_record(tag, records.counted(), bytes_.substr(kHeaderBytes + table_bytes));
  }
}

void Image::read_record(uint32_t tag, std::string_view payload, std::string_view code_area) {
  Reader reader(payload);
  if (tag == kKernelTag) {
    kernels_.push_back(read_kernel(reader));
  } else if (tag == kVariableTag) {
    variables_.push_back(read_variable(reader));
  } else if (tag == kCodeTag) {
    StoredCode& stored = code_.emplace_back();
    stored.description.kind = reader.number<CodeKind>();
    stored.description.exact = reader.number<uint8_t>() != 0;
    stored.description.architecture = reader.number<uint32_t>();
    stored.contents = read_stored(reader, code_area);
  } else if (tag == kAttachmentTag) {
    attachments_.push_back({reader.number<AttachmentKind>(), read_stored(reader, code_area), reader.rest()});
  } else if (!(tag & kOptionalTag)) {
    too_new("record", tag);
  }
}

std::string Stored::unpack() const {
  if (XXH3_64bits(packed.data(), packed.size()) != checksum) damaged("its code does not match its checksum");
  if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != size) damaged("its code does not unpack");
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size)
    damaged("its code does not unpack");
  return bytes;
}

Code Image::unpack(const StoredCode& stored) {
  Code code = stored.description;
  code.bytes = stored.contents.unpack();
  return code;
}

std::string Image::with(std::span<const NewAttachment> attachments) const {
  std::string tables(tables_);
  std::string code_area(bytes_.substr(kHeaderBytes + tables_.size()));
  for (const NewAttachment& attachment : attachments) {
    std::string record;
    put(record, attachment.kind);
    put_stored(record, code_area, attachment.contents);
    put_record(tables, kAttachmentTag, record + attachment.label);
  }
  return assemble(tables, code_area);
}

bool Image::has(CodeKind kind) const {
  return std::ranges::any_of(code_, [&](const StoredCode& stored) { return stored.description.kind == kind; });
}

Code Image::code(CodeKind kind) const {
  for (auto stored = code_.rbegin(); stored != code_.rend(); ++stored)
    if (stored->description.kind == kind) return unpack(*stored);
  throw UserError("the kernel image holds no {}",
                  kind == CodeKind::kPortableIr ? "portable code: it runs on NVIDIA GPUs alone" : "NVIDIA code");
}

Code Image::portable_ir() const { return code(CodeKind::kPortableIr); }

Code Image::ptx_for(uint32_t architecture) const {
  const auto rank = [](const Code& code) { return std::tuple(code.architecture, code.exact); };
  const StoredCode* best = nullptr;
  for (const StoredCode& stored : code_) {
    const Code& code = stored.description;
    const bool runs = code.exact ? code.architecture == architecture : code.architecture <= architecture;
    if (code.kind == CodeKind::kPtx && runs && (!best || rank(code) > rank(best->description))) best = &stored;
  }
  if (!best) throw UserError("the kernel image holds no PTX that sm_{} can run; rebuild with -arch", architecture / 10);
  return unpack(*best);
}

std::string serialize(std::span<const Kernel> kernels, std::span<const Variable> variables,
                      std::span<const Code> code) {
  std::string tables;
  std::string code_area;
  for (const Kernel& kernel : kernels) {
    std::string record;
    put_counted(record, kernel.name);
    put(record, kernel.argument_bytes, kernel.static_shared_bytes, kernel.max_threads,
        static_cast<uint32_t>(kernel.parameters.size()));
    for (const Parameter& parameter : kernel.parameters) put(record, parameter.offset, parameter.size);
    put_record(tables, kKernelTag, record);
  }
  for (const Variable& variable : variables) {
    std::string record;
    put_counted(record, variable.name);
    put(record, variable.kind, variable.size, variable.alignment);
    put_record(tables, kVariableTag, record);
  }
  for (const Code& entry : code) {
    std::string record;
    put(record, entry.kind, uint8_t{entry.exact}, entry.architecture);
    put_stored(record, code_area, entry.bytes);
    put_record(tables, kCodeTag, record);
  }
  return assemble(tables, code_area);
}

}  // namespace sateen::image
