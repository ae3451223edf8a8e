// Stream-ordered allocation and its pools.
#include <cstring>

#include "api/cuda/edge.h"
#include "runtime/lifetime.h"
#include "runtime/pool.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

std::shared_ptr<Pool> pool_of(cudaMemPool_t pool) { return handles<Pool>().at(pool, Status::kInvalidValue); }

Pool::Attribute attribute_of(cudaMemPoolAttr attribute) {
  require(attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolAttrUsedMemHigh);
  return static_cast<Pool::Attribute>(attribute);
}

bool is_switch(cudaMemPoolAttr attribute) { return attribute < cudaMemPoolAttrReleaseThreshold; }

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return entry([&] {
    need(pointer) = nullptr;
    *pointer = allocate_in_order(*stream_of(stream), bytes);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return entry([&] {
    need(pointer) = nullptr;
    *pointer = allocate_in_order(*stream_of(stream), bytes, pool_of(pool)->handle());
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return entry([&] {
    if (pointer) free_in_order(*stream_of(stream), pointer);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return entry([&] { need(pool) = as<cudaMemPool_t>(Pool::default_for(device_at(device))->handle()); });
}
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return entry([&] { need(pool) = as<cudaMemPool_t>(Pool::current_for(device_at(device))->handle()); });
}
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return entry([&] { Pool::make_current(device_at(device), pool_of(pool)); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return entry([&] {
    require(pool && need(properties).allocType != cudaMemAllocationTypeInvalid);
    const bool anywhere =
        properties->allocType == cudaMemAllocationTypeManaged && properties->location.type == cudaMemLocationTypeNone;
    Device* const device = anywhere ? nullptr : device_of(properties->location);
    require(properties->allocType <= cudaMemAllocationTypeManaged);
    Pool::Settings settings{properties->maxSize, device ? MemoryKind::kDevice : MemoryKind::kPinned};
    if (properties->allocType == cudaMemAllocationTypeManaged) settings.kind = MemoryKind::kManaged;
    if (properties->handleTypes != cudaMemHandleTypeNone) {
      require_descriptor(properties->handleTypes);
      if (settings.kind != MemoryKind::kDevice) unsupported("A shared pool of host or managed memory");
      settings.keys = std::make_shared<KeyFile>();
    }
    *pool = as<cudaMemPool_t>(Pool::create(device ? *device : usable_device(), std::move(settings))->handle());
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return entry([&] { Pool::destroy(pool); });
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep) {
  return entry([&] { pool_of(pool)->trim(keep); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return entry([&] {
    require(value != nullptr);
    pool_of(pool)->set(attribute_of(attribute),
                       is_switch(attribute) ? *static_cast<int*>(value) != 0 : *static_cast<uint64_t*>(value));
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return entry([&] {
    const uint64_t result = pool_of(pool)->get(attribute_of(attribute));
    if (is_switch(attribute))
      need(static_cast<int*>(value)) = static_cast<int>(result);
    else
      need(static_cast<uint64_t*>(value)) = result;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  return entry([&] {
    for (const cudaMemAccessDesc& access : std::span(&need(list), count))
      pool_of(pool)->set_access(need(device_of(access.location)), access.flags != cudaMemAccessFlagsProtNone);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return entry([&] {
    const auto own = pool_of(pool);
    const Device* const user = device_of(need(location));
    const bool allowed = user ? own->has_access(*user) : own->settings().kind != MemoryKind::kDevice;
    need(flags) = allowed ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemPoolExportToShareableHandle(void* shared, cudaMemPool_t pool, cudaMemAllocationHandleType type,
                                               unsigned flags) {
  return entry([&] {
    require(shared && flags == 0);
    require_descriptor(type);
    *static_cast<int*>(shared) = need(pool_of(pool)->settings().keys.get()).share().release();
  });
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* shared, cudaMemAllocationHandleType type,
                                                 unsigned flags) {
  return entry([&] {
    require(pool && flags == 0);
    require_descriptor(type);
    const auto keys = std::make_shared<KeyFile>(static_cast<int>(as<intptr_t>(shared)));
    *pool = as<cudaMemPool_t>(Pool::create(usable_device(), {.keys = keys, .imported = true})->handle());
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data, void* pointer) {
  return entry([&] {
    need(data) = {};
    const auto pool = Pool::lender_of(pointer);
    const KeyFile::Entry entry = need(pool->settings().keys.get()).add(find_allocation(pointer).value());
    std::memcpy(data->reserved, &entry, sizeof entry);
  });
}

cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool, cudaMemPoolPtrExportData* data) {
  return entry([&] {
    const auto own = pool_of(pool);
    require(pointer && own->settings().imported);
    KeyFile::Entry entry{};
    std::memcpy(&entry, need(data).reserved, sizeof entry);
    *pointer = open_shared_memory(own->device(), own->settings().keys->at(entry));
  });
}
