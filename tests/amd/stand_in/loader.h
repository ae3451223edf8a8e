// Loads code objects, with only the relocations and symbols that ROCr's loader knows.
#pragma once
#include <elf.h>

#include <span>

#include "memory.h"

struct Reader {
  std::string_view bytes;
  int executables = 0;
};

struct Symbol {
  char* address;
  bool is_kernel;
};

struct Executable {
  std::map<std::string, Symbol> symbols;
  Reader* reader = nullptr;
  Block* block = nullptr;
  uint32_t max_threads = 0;
  bool is_frozen = false;
};

inline std::set<Executable*>& executables = *new std::set<Executable*>;

inline Executable& executable_of(hsa_executable_t handle) {
  auto* executable = reinterpret_cast<Executable*>(handle.handle);
  REQUIRE(executables.contains(executable));
  return *executable;
}

template <class T>
std::span<const T> table_at(std::string_view file, uint64_t offset, uint64_t bytes) {
  REQUIRE(offset + bytes <= file.size());
  return {reinterpret_cast<const T*>(file.data() + offset), bytes / sizeof(T)};
}

/// From the metadata, which is MessagePack.
inline uint32_t max_threads_in(std::string_view file) {
  constexpr std::string_view kKey = ".max_flat_workgroup_size";
  const size_t at = file.find(kKey);
  if (at == std::string_view::npos) return 0;
  const auto* value = reinterpret_cast<const uint8_t*>(&file[at + kKey.size()]);
  return value[0] == 0xcd ? value[1] << 8 | value[2] : value[0] == 0xcc ? value[1] : value[0];
}

inline void load_segments(Executable& executable, std::string_view file, const Elf64_Ehdr& header, hsa_agent_t agent) {
  const auto segments = table_at<Elf64_Phdr>(file, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
  uint64_t end = 0;
  for (const Elf64_Phdr& segment : segments) end = std::max(end, segment.p_vaddr + segment.p_memsz);
  executable.block = &new_block(end, agent.handle, kCoarse);
  std::memset(executable.block->contents, 0, std::min<size_t>(end, 4 << 20));
  for (const Elf64_Phdr& segment : segments)
    if (segment.p_type == PT_LOAD)
      file.copy(executable.block->contents + segment.p_vaddr, segment.p_filesz, segment.p_offset);
}

inline hsa_status_t link_symbols(Executable& executable, std::string_view file, const Elf64_Ehdr& header) {
  constexpr uint32_t kAbsolute = 3, kRelative = 13;
  const auto sections = table_at<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  const Elf64_Shdr& table = *std::ranges::find(sections, SHT_DYNSYM, &Elf64_Shdr::sh_type);
  const auto symbols = table_at<Elf64_Sym>(file, table.sh_offset, table.sh_size);
  const auto name_of = [&](const Elf64_Sym& symbol) {
    return std::string(&file[sections[table.sh_link].sh_offset + symbol.st_name]);
  };
  char* const base = executable.block->start;
  for (const Elf64_Sym& symbol : symbols) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
    REQUIRE(symbol.st_shndx != SHN_UNDEF);  // ROCr resolves only symbols with no type.
    if (!executable.symbols.emplace(name_of(symbol), Symbol{base + symbol.st_value, name_of(symbol).ends_with(".kd")})
             .second)
      return HSA_STATUS_ERROR_VARIABLE_ALREADY_DEFINED;
  }
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_RELA) continue;
    for (const Elf64_Rela& relocation : table_at<Elf64_Rela>(file, section.sh_offset, section.sh_size)) {
      char* target = base;
      if (ELF64_R_TYPE(relocation.r_info) != kRelative) {
        REQUIRE(ELF64_R_TYPE(relocation.r_info) == kAbsolute);
        const auto found = executable.symbols.find(name_of(symbols[ELF64_R_SYM(relocation.r_info)]));
        if (found == executable.symbols.end()) return HSA_STATUS_ERROR_VARIABLE_UNDEFINED;
        target = found->second.address;
      }
      answer(executable.block->contents + relocation.r_offset, target + relocation.r_addend);
    }
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void* bytes, size_t size,
                                                       hsa_code_object_reader_t* reader) {
  return answer(reader, new Reader{{static_cast<const char*>(bytes), size}});
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t handle) {
  const std::unique_ptr<Reader> reader(reinterpret_cast<Reader*>(handle.handle));
  REQUIRE(reader->executables == 0);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t profile, hsa_default_float_rounding_mode_t rounding, const char*,
                                       hsa_executable_t* executable) {
  const std::scoped_lock lock(mutex);
  REQUIRE(profile == HSA_PROFILE_FULL && rounding == HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR);
  return answer(executable, *executables.insert(new Executable).first);
}

hsa_status_t hsa_executable_agent_global_variable_define(hsa_executable_t handle, hsa_agent_t agent, const char* name,
                                                         void* address) {
  const std::scoped_lock lock(mutex);
  Executable& executable = executable_of(handle);
  mapped_block(address, 0, agent.handle);
  REQUIRE(!executable.block && executable.symbols.emplace(name, Symbol{static_cast<char*>(address), false}).second);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t handle, hsa_agent_t agent,
                                                   hsa_code_object_reader_t reader, const char*,
                                                   hsa_loaded_code_object_t*) {
  constexpr int kHsaAbi = 64, kVersion5 = 3;
  const std::scoped_lock lock(mutex);
  Executable& executable = executable_of(handle);
  REQUIRE(!executable.reader && !executable.is_frozen);
  executable.reader = reinterpret_cast<Reader*>(reader.handle);
  ++executable.reader->executables;
  const std::string_view file = executable.reader->bytes;
  const Elf64_Ehdr& header = table_at<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr))[0];
  REQUIRE(header.e_type == ET_DYN && header.e_machine == EM_AMDGPU);
  REQUIRE(header.e_ident[EI_OSABI] == kHsaAbi && header.e_ident[EI_ABIVERSION] == kVersion5);
  if (file.find("amdgcn-amd-amdhsa--" + architecture_of(agent)) == std::string_view::npos)
    return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  executable.max_threads = max_threads_in(file);
  load_segments(executable, file, header, agent);
  return link_symbols(executable, file, header);
}

hsa_status_t hsa_executable_freeze(hsa_executable_t handle, const char*) {
  const std::unique_lock lock = wait_for_copy_engine();
  REQUIRE(!std::exchange(executable_of(handle).is_frozen, true));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
  const std::scoped_lock lock(mutex);
  const std::unique_ptr<Executable> executable(&executable_of(handle));
  if (executable->reader) --executable->reader->executables;
  if (executable->block) erase_block(*executable->block);
  executables.erase(executable.get());
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char* name, const hsa_agent_t* agent,
                                               hsa_executable_symbol_t* symbol) {
  const std::scoped_lock lock(mutex);
  Executable& executable = executable_of(handle);
  REQUIRE(executable.is_frozen && agent && agent->handle == executable.block->owner);
  const auto found = executable.symbols.find(name);
  return found == executable.symbols.end() ? HSA_STATUS_ERROR_INVALID_SYMBOL_NAME : answer(symbol, &found->second);
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t handle, hsa_executable_symbol_info_t which,
                                            void* value) {
  const Symbol& symbol = *reinterpret_cast<Symbol*>(handle.handle);
  REQUIRE(which ==
          (symbol.is_kernel ? HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT : HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS));
  return answer(value, symbol.address);
}
