// Virtual memory management: the program reserves addresses, makes memory, and maps one to the other.
#pragma once
#include "drivers/sharing.h"
#include "runtime/handles.h"
#include "runtime/memory.h"

namespace sateen::runtime {

using driver::Access;

/// Memory with no address. It lives while the program holds it or has it mapped.
struct PhysicalMemory {
  Device& device;
  const std::unique_ptr<driver::Pages> pages;
  const Handle handle = new_handle();
  int holds = 0;
};

/// Throws kNotSupported if the device's driver has none.
driver::AddressSpace& address_space_of(Device& device);

/// The range serves the devices of this one's driver.
std::byte* reserve_addresses(Device& device, size_t bytes, size_t alignment, std::byte* wanted);
void free_addresses(std::byte* address, size_t bytes);

Handle create_physical_memory(Device& device, size_t bytes, driver::Pages::Options options);
Handle adopt_physical_memory(Device& device, int descriptor);
/// One more hold on what is mapped at an address.
Handle hold_physical_memory(const std::byte* address);
void release_physical_memory(Handle handle);

void map_memory(std::byte* address, size_t bytes, Handle physical);
/// These two take whole mappings that lie end to end.
void unmap_memory(std::byte* address, size_t bytes);
void set_access(std::byte* address, size_t bytes, Device& device, Access access);
Access access_at(const std::byte* address, const Device& device);
/// Whether all of the range is mapped, and some device may use each part so.
bool is_accessible(const std::byte* address, size_t bytes, Access access);

}  // namespace sateen::runtime
