#include "drivers/amd/code_object.h"

#include <elf.h>

#include <cstring>

#include "drivers/amd/loss.h"

namespace sateen::driver::amd {
namespace {

struct Descriptor {
  uint32_t group_bytes, private_bytes;
  std::array<uint32_t, 10> unread;
  uint32_t resources, more_resources;
  uint16_t properties;
};

[[noreturn]] void damaged() { throw Error(Status::kInvalidImage, "an AMD code object is damaged"); }

}  // namespace

template <class T>
T CodeObject::read(uint64_t offset) const {
  if (offset > bytes_.size() || sizeof(T) > bytes_.size() - offset) damaged();
  T value;
  std::memcpy(&value, bytes_.data() + offset, sizeof value);
  return value;
}

CodeObject::CodeObject(hsa::Agent agent, std::string bytes,
                       const std::function<std::byte*(const std::string&)>& resolve)
    : agent_(agent), bytes_(std::move(bytes)) {
  const hsa::Library& library = hsa::library();
  const auto check = [](hsa::Result result) {
    if (result == hsa::Result::kSuccess) return;
    throw Error(result == hsa::Result::kOutOfResources ? Status::kOutOfMemory : Status::kNoCodeForDevice,
                "ROCr could not load a code object: {}", hsa::describe(result));
  };
  try {
    check(library.hsa_executable_create_alt(hsa::kFullProfile, hsa::kRoundToNearest, nullptr, &executable_));
    for (const std::string& name : read_symbols())
      check(library.hsa_executable_agent_global_variable_define(executable_, agent, name.c_str(), resolve(name)));
    check(library.hsa_code_object_reader_create_from_memory(bytes_.data(), bytes_.size(), &reader_));
    check(library.hsa_executable_load_agent_code_object(executable_, agent, reader_, nullptr, nullptr));
    check(unless_lost(
        [&library, executable = executable_] { return library.hsa_executable_freeze(executable, nullptr); }));
  } catch (...) {
    destroy();
    throw;
  }
}

CodeObject::~CodeObject() { destroy(); }

void CodeObject::destroy() {
  if (is_lost()) return;  // ROCr may still be copying it to the card.
  if (executable_ != hsa::Executable{}) hsa::library().hsa_executable_destroy(executable_);
  if (reader_ != hsa::Reader{}) hsa::library().hsa_code_object_reader_destroy(reader_);
}

std::vector<std::string> CodeObject::read_symbols() {
  const auto header = read<Elf64_Ehdr>(0);
  const auto section = [&](size_t index) { return read<Elf64_Shdr>(header.e_shoff + index * sizeof(Elf64_Shdr)); };
  std::vector<std::string> undefined;
  for (size_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    if (table.sh_type != SHT_DYNSYM) continue;
    for (uint64_t at = sizeof(Elf64_Sym); at < table.sh_size; at += sizeof(Elf64_Sym)) {
      const auto symbol = read<Elf64_Sym>(table.sh_offset + at);
      const uint64_t name_offset = section(table.sh_link).sh_offset + symbol.st_name;
      if (name_offset >= bytes_.size()) damaged();
      std::string name = bytes_.c_str() + name_offset;
      if (symbol.st_shndx == SHN_UNDEF) {
        undefined.push_back(std::move(name));
      } else if (symbol.st_shndx < header.e_shnum) {
        const Elf64_Shdr home = section(symbol.st_shndx);
        offsets_.emplace(std::move(name), symbol.st_value - home.sh_addr + home.sh_offset);
      }
    }
  }
  return undefined;
}

uint64_t CodeObject::symbol_info(const std::string& name, int which) const {
  const hsa::Library& library = hsa::library();
  hsa::Symbol symbol{};
  uint64_t value = 0;
  hsa::check(library.hsa_executable_get_symbol_by_name(executable_, name.c_str(), &agent_, &symbol), "find " + name);
  hsa::check(library.hsa_executable_symbol_get_info(symbol, which, &value), "locate " + name);
  return value;
}

std::byte* CodeObject::variable(const std::string& name) const {
  return reinterpret_cast<std::byte*>(symbol_info(name, hsa::kVariableAddress));
}

KernelCode CodeObject::kernel(const std::string& name) const {
  constexpr uint32_t kRegisterUnit = 8, kWave32 = 1 << 10, kDynamicStack = 1 << 11;
  const auto found = offsets_.find(name + ".kd");
  if (found == offsets_.end()) damaged();
  const auto descriptor = read<Descriptor>(found->second);
  return {
      .descriptor = symbol_info(found->first, hsa::kKernelObject),
      .shared_bytes = descriptor.group_bytes,
      .private_bytes = descriptor.private_bytes,
      .vector_registers = ((descriptor.resources & 63) + 1) * kRegisterUnit,
      .scalar_registers = descriptor.properties & kWave32 ? 0 : ((descriptor.resources >> 6 & 15) + 1) * kRegisterUnit,
      .has_dynamic_stack = (descriptor.properties & kDynamicStack) != 0};
}

}  // namespace sateen::driver::amd
