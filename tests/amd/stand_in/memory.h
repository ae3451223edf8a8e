// Memory, and one copy engine that takes copies strictly in order. The host faults if it touches a GPU's memory, unless
// STAND_IN_OPEN_MEMORY is set.
#pragma once
#include <sys/mman.h>

#include <functional>
#include <map>
#include <set>
#include <thread>

#include "agents.h"
#include "signals.h"

struct Block {
  char* start;     ///< As GPUs address it.
  char* contents;  ///< As the stand-in does.
  size_t bytes;
  uint64_t owner;
  uint32_t flags;  ///< Of its pool; 0 if it is the program's own, locked.
  std::set<uint64_t> users;
  int uses = 0;  ///< By packets and copies that have not ended.

  char* contents_at(const void* address) const { return contents + (static_cast<const char*>(address) - start); }
};

inline std::map<const void*, Block>& blocks = *new std::map<const void*, Block>;

inline bool hides_memory() { return std::getenv("STAND_IN_OPEN_MEMORY") == nullptr; }

inline char* map_pages(size_t bytes, int protection) {
  void* pages = mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  return static_cast<char*>(pages);
}

inline Block& new_block(size_t bytes, uint64_t owner, uint32_t flags) {
  char* contents = map_pages(bytes, PROT_READ | PROT_WRITE);
  std::memset(contents, 0xa5, std::min<size_t>(bytes, 4 << 20));
  char* start = owner != kHost && hides_memory() ? map_pages(bytes, PROT_NONE) : contents;
  return blocks[start] = {start, contents, bytes, owner, flags, {owner}};
}

inline void erase_block(Block& block) {
  REQUIRE(block.uses == 0 || is_evicted);
  if (block.start != block.contents) munmap(block.start, block.bytes);
  if (block.flags) munmap(block.contents, block.bytes);
  blocks.erase(block.start);
}

inline Block* find_block(const void* address) {
  auto found = blocks.upper_bound(address);
  if (found == blocks.begin()) return nullptr;
  Block& block = (--found)->second;
  return address < block.start + block.bytes ? &block : nullptr;
}

/// The block that holds the whole range, which the GPU must have been given.
inline Block& mapped_block(const void* address, size_t bytes, uint64_t gpu) {
  Block* block = find_block(address);
  REQUIRE(block && static_cast<const char*>(address) + bytes <= block->start + block->bytes);
  REQUIRE(block->users.contains(gpu));
  return *block;
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t bytes, uint32_t flags, void** address) {
  const std::scoped_lock lock(mutex);
  // The host's memory must be coherent, and the GPU's own fast.
  REQUIRE(bytes != 0 && flags == 0 && (flags_of(pool) & (owner_of(pool) == kHost ? kFine : kCoarse)));
  if (bytes > kMemoryBytes) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  return answer(address, new_block(bytes, owner_of(pool), flags_of(pool)).start);
}

hsa_status_t hsa_amd_memory_pool_free(void* address) {
  const std::scoped_lock lock(mutex);
  REQUIRE(blocks.contains(address) && blocks[address].flags != 0);
  erase_block(blocks[address]);
  return HSA_STATUS_SUCCESS;
}

/// The list replaces the one before it.
hsa_status_t hsa_amd_agents_allow_access(uint32_t count, const hsa_agent_t* agents, const uint32_t* flags,
                                         const void* address) {
  const std::scoped_lock lock(mutex);
  REQUIRE(count != 0 && !flags && blocks.contains(address));
  Block& block = blocks[address];
  block.users = {block.owner};
  for (uint32_t index = 0; index < count; ++index) {
    REQUIRE(can_map(agents[index], block.owner));
    block.users.insert(agents[index].handle);
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void* host, size_t bytes, hsa_agent_t* agents, int count,
                                         hsa_amd_memory_pool_t pool, uint32_t flags, void** address) {
  const std::scoped_lock lock(mutex);
  REQUIRE(owner_of(pool) == kHost && (flags_of(pool) & kFine) && flags == 0);
  char* start = hides_memory() ? map_pages(bytes, PROT_NONE) : static_cast<char*>(host);
  Block& block = blocks[start] = {start, static_cast<char*>(host), bytes, kHost, 0};
  for (int index = 0; index < count; ++index) block.users.insert(agents[index].handle);
  return answer(address, start);
}

inline Block* find_locked(const void* host) {
  for (auto& [start, block] : blocks)
    if (block.flags == 0 && host >= block.contents && host < block.contents + block.bytes) return &block;
  return nullptr;
}

hsa_status_t hsa_amd_memory_unlock(void* host) {
  const std::scoped_lock lock(mutex);
  Block* block = find_locked(host);
  REQUIRE(block && block->contents == host);
  erase_block(*block);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void* address, hsa_amd_pointer_info_t* given, void* (*)(size_t), uint32_t*,
                                  hsa_agent_t**) {
  const std::scoped_lock lock(mutex);
  REQUIRE(given->size >= offsetof(hsa_amd_pointer_info_t, agentOwner) + sizeof(hsa_agent_t));
  hsa_amd_pointer_info_t info{.size = given->size, .type = HSA_EXT_POINTER_TYPE_UNKNOWN};
  if (const Block* block = find_block(address) ? find_block(address) : find_locked(address)) {
    info.type = block->flags ? HSA_EXT_POINTER_TYPE_HSA : HSA_EXT_POINTER_TYPE_LOCKED;
    info.agentBaseAddress = block->start;
    info.hostBaseAddress = block->flags ? block->start : block->contents;
    info.sizeInBytes = block->bytes;
    info.agentOwner = {block->owner};
  }
  std::memcpy(given, &info, std::min<size_t>(sizeof info, info.size));
  return HSA_STATUS_SUCCESS;
}

inline char* device_contents(void* address, size_t bytes) {
  REQUIRE(find_block(address));
  return mapped_block(address, bytes, find_block(address)->owner).contents_at(address);
}

struct CopySide {
  const void* start;
  size_t pitch;
  Block* block = nullptr;
};

struct Copy {
  CopySide to, from;
  size_t width, height;
  Ordering ordering;
};

inline std::deque<Copy>& copies = *new std::deque<Copy>;

/// ROCr's own copies and fills follow those that it has been given.
inline std::unique_lock<std::mutex> wait_for_copy_engine() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [] { return copies.empty() && !is_evicted; });
  return lock;
}

hsa_status_t hsa_memory_copy(void* to, const void* from, size_t bytes) {
  const std::unique_lock lock = wait_for_copy_engine();
  std::memcpy(device_contents(to, bytes), from, bytes);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_fill(void* to, uint32_t value, size_t count) {
  const std::unique_lock lock = wait_for_copy_engine();
  std::fill_n(reinterpret_cast<uint32_t*>(device_contents(to, 4 * count)), count, value);
  return HSA_STATUS_SUCCESS;
}

inline void run_copy_engine() {
  for (std::unique_lock lock(mutex);; copies.pop_front()) {
    changed.wait(lock, [&] { return !is_evicted && !copies.empty() && copies.front().ordering.may_start(); });
    const auto& [to, from, width, height, ordering] = copies.front();
    for (size_t row = 0; row < height; ++row)
      std::memcpy(to.block->contents_at(to.start) + row * to.pitch,
                  from.block->contents_at(from.start) + row * from.pitch, width);
    --to.block->uses, --from.block->uses;
    ordering.complete(0);
  }
}

inline const Copy& submit_copy(CopySide to, CopySide from, size_t width, size_t height, uint64_t engine, uint32_t count,
                               const hsa_signal_t* after, hsa_signal_t completion) {
  static const bool has_engine = (std::thread(run_copy_engine).detach(), true);
  // With no bytes, ROCr would never signal.
  REQUIRE(has_engine && is_gpu({engine}) && width != 0 && height != 0 && completion.handle && (count == 0) == !after);
  for (CopySide* side : {&to, &from}) {
    side->block = &mapped_block(side->start, (height - 1) * side->pitch + width, engine);
    ++side->block->uses;
  }
  changed.notify_all();
  return copies.emplace_back(Copy{to, from, width, height, Ordering({after, after + count}, completion)});
}

hsa_status_t hsa_amd_memory_async_copy(void* to, hsa_agent_t to_agent, const void* from, hsa_agent_t from_agent,
                                       size_t bytes, uint32_t count, const hsa_signal_t* after,
                                       hsa_signal_t completion) {
  const std::scoped_lock lock(mutex);
  const uint64_t engine = is_gpu(from_agent) ? from_agent.handle : to_agent.handle;
  const Copy& copy = submit_copy({to, 0}, {from, 0}, bytes, 1, engine, count, after, completion);
  REQUIRE(copy.to.block->owner == to_agent.handle && copy.from.block->owner == from_agent.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t* to, const hsa_dim3_t* to_offset,
                                            const hsa_pitched_ptr_t* from, const hsa_dim3_t* from_offset,
                                            const hsa_dim3_t* size, hsa_agent_t engine,
                                            hsa_amd_copy_direction_t direction, uint32_t count,
                                            const hsa_signal_t* after, hsa_signal_t completion) {
  if (std::getenv("STAND_IN_NO_SDMA")) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  const std::scoped_lock lock(mutex);
  const auto side = [&](const hsa_pitched_ptr_t& array, const hsa_dim3_t& offset) {
    REQUIRE(reinterpret_cast<uintptr_t>(array.base) % 4 == 0 && array.pitch % 4 == 0);
    REQUIRE(offset.x + size->x <= array.pitch && offset.z == 0 && size->z == 1 && array.slice == 0);
    return CopySide{static_cast<char*>(array.base) + offset.y * array.pitch + offset.x, array.pitch};
  };
  const Copy& copy = submit_copy(side(*to, *to_offset), side(*from, *from_offset), size->x, size->y, engine.handle,
                                 count, after, completion);
  REQUIRE((direction == hsaHostToDevice) == (copy.from.block->owner == kHost));
  REQUIRE((direction == hsaDeviceToHost) == (copy.to.block->owner == kHost));
  return HSA_STATUS_SUCCESS;
}
