// Shared virtual memory, which is the runtime's managed memory. The host can always use it, so a map moves nothing.
#include <bit>

#include "api/opencl/transfers.h"
#include "runtime/transfer.h"

using namespace sateen::opencl;

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
  return making_entry(nullptr, [&] {
    Context& context = Context::of(handle);
    constexpr cl_svm_mem_flags kAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
    require((flags & ~(kAccess | CL_MEM_SVM_FINE_GRAIN_BUFFER)) == 0 && std::popcount(flags & kAccess) <= 1);
    require(bytes != 0 && bytes <= context.largest_allocation() && std::popcount(alignment) <= 1 && alignment <= 512);
    return context.allocate_shared(bytes);
  });
}

void clSVMFree(cl_context context, void* address) {
  entry([&] { Context::of(context).free_shared(address); });
}

cl_int clEnqueueSVMFree(cl_command_queue handle, cl_uint size, void* list[],
                        void (*callback)(cl_command_queue, cl_uint, void*[], void*), void* data, cl_uint count,
                        const cl_event* events, cl_event* own) {
  return entry([&] {
    Queue& queue = Queue::of(handle);
    const auto given = list_of(list, size);
    cl_event done = nullptr;
    queue.enqueue(CL_COMMAND_SVM_FREE, {count, events, &done}, nullptr);
    Event& event = Event::of(done);
    event.call_at(CL_COMPLETE, [=, &queue, addresses = std::vector(given.begin(), given.end())](cl_int status) mutable {
      if (status != CL_COMPLETE) return;
      if (callback) return callback(handle, size, addresses.data(), data);
      for (void* address : addresses) queue.context->free_shared(address);
    });
    own ? void(*own = done) : event.release();
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue handle, cl_bool blocks, void* target, const void* source, size_t bytes,
                          cl_uint count, const cl_event* events, cl_event* own) {
  return entry([&] {
    Queue& queue = Queue::of(handle);
    const Side to = on_host(target), from = on_host(source);
    require(!overlap(to.box, from.box, {bytes, 1, 1}), CL_MEM_COPY_OVERLAP);
    enqueue_copy(queue, CL_COMMAND_SVM_MEMCPY, to, from, {bytes, 1, 1}, {count, events, own}, blocks);
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue handle, void* address, const void* pattern, size_t pattern_bytes,
                           size_t bytes, cl_uint count, const cl_event* events, cl_event* own) {
  return entry([&] {
    Queue& queue = Queue::of(handle);
    const auto checked = pattern_of(pattern, pattern_bytes);
    const Side to = on_host(address);
    require(reinterpret_cast<uintptr_t>(address) % pattern_bytes == 0 && bytes % pattern_bytes == 0);
    sateen::runtime::check_fill({to.box.start, 0, 1, bytes});
    enqueue_fill(queue, CL_COMMAND_SVM_MEMFILL, to, checked, {bytes, 1, 1}, {count, events, own});
  });
}

cl_int clEnqueueSVMMap(cl_command_queue handle, cl_bool blocks, cl_map_flags flags, void* address, size_t bytes,
                       cl_uint count, const cl_event* events, cl_event* own) {
  return entry([&] {
    Queue& queue = Queue::of(handle);
    require(address && bytes != 0 && flags <= CL_MAP_WRITE_INVALIDATE_REGION);
    queue.enqueue(CL_COMMAND_SVM_MAP, {count, events, own}, nullptr, blocks);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue handle, void* address, cl_uint count, const cl_event* events, cl_event* own) {
  return entry([&] {
    Queue& queue = Queue::of(handle);
    require(address);
    queue.enqueue(CL_COMMAND_SVM_UNMAP, {count, events, own}, nullptr);
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue handle, cl_uint size, const void** list, const size_t* /*sizes*/,
                              cl_mem_migration_flags flags, cl_uint count, const cl_event* events, cl_event* own) {
  return entry([&] {
    Queue& queue = Queue::of(handle);
    require(size != 0 && flags <= (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED));
    for (const void* address : list_of(list, size)) require(sateen::runtime::find_allocation(address).has_value());
    queue.enqueue(CL_COMMAND_SVM_MIGRATE_MEM, {count, events, own}, nullptr);
  });
}
