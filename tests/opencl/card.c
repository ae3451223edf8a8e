// A layer for OpenCL's loader that makes a processor behave as a card does: kernels cannot use the host's memory, and
// the host is killed if it touches the device's. With CARD_FAILS set, the card is lost during its first kernel.
// With CARD_FAILS_TO_FLUSH, only clFlush says so.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { kPage = 1 << 16, kMostBlocks = 4096 };

static struct _cl_icd_dispatch below, own;
static clDeviceMemAllocINTEL_fn allocate_below;
static clMemFreeINTEL_fn free_below;
static clEnqueueMemcpyINTEL_fn copy_below;
static clEnqueueMemFillINTEL_fn fill_below;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  void* start;
  size_t bytes;
} blocks[kMostBlocks];
static _Atomic int is_lost, fails_to_flush, is_ending;

static void protect(int rights) {
  for (int i = 0; i < kMostBlocks; ++i)
    if (blocks[i].start) mprotect(blocks[i].start, blocks[i].bytes, rights);
}

static void open_memory(void) {
  pthread_mutex_lock(&mutex);
  protect(PROT_READ | PROT_WRITE);
}

static cl_int close_memory(cl_command_queue queue, cl_int result) {
  if (queue) below.clFinish(queue);
  if (!is_ending) protect(PROT_NONE);
  pthread_mutex_unlock(&mutex);
  return result;
}

// The runtime frees what is left when the process ends.
static void end(void) {
  open_memory();
  is_ending = 1;
  close_memory(NULL, 0);
}

static int place_of(const void* start) {
  int i = 0;
  while (i < kMostBlocks && blocks[i].start != start) ++i;
  return i;
}

static void* allocate(cl_context context, cl_device_id device, const cl_mem_properties_intel* properties, size_t bytes,
                      cl_uint alignment, cl_int* result) {
  (void)alignment;
  bytes = (bytes + kPage - 1) / kPage * kPage;
  open_memory();
  const int i = place_of(NULL);
  void* start = i < kMostBlocks ? allocate_below(context, device, properties, bytes, kPage, result) : NULL;
  if (start) blocks[i].start = start, blocks[i].bytes = bytes;
  close_memory(NULL, 0);
  return start;
}

static cl_int release(cl_context context, void* start) {
  open_memory();
  const int i = place_of(start);
  if (i < kMostBlocks) blocks[i].start = NULL;
  return close_memory(NULL, free_below(context, start));
}

static cl_int copy(cl_command_queue queue, cl_bool blocking, void* to, const void* from, size_t bytes, cl_uint count,
                   const cl_event* list, cl_event* event) {
  open_memory();
  return close_memory(queue, copy_below(queue, blocking, to, from, bytes, count, list, event));
}

static cl_int fill(cl_command_queue queue, void* to, const void* pattern, size_t pattern_bytes, size_t bytes,
                   cl_uint count, const cl_event* list, cl_event* event) {
  open_memory();
  return close_memory(queue, fill_below(queue, to, pattern, pattern_bytes, bytes, count, list, event));
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset, const size_t* global,
                     const size_t* local, cl_uint count, const cl_event* list, cl_event* event) {
  is_lost = getenv("CARD_FAILS") != NULL;
  fails_to_flush = getenv("CARD_FAILS_TO_FLUSH") != NULL;
  open_memory();
  return close_memory(queue,
                      below.clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, count, list, event));
}

static void* find_extension(cl_platform_id platform, const char* name) {
  atexit(end);
  void* found = below.clGetExtensionFunctionAddressForPlatform(platform, name);
  if (strcmp(name, "clDeviceMemAllocINTEL") == 0) return allocate_below = found, allocate;
  if (strcmp(name, "clMemFreeINTEL") == 0) return free_below = found, release;
  if (strcmp(name, "clEnqueueMemcpyINTEL") == 0) return copy_below = found, copy;
  if (strcmp(name, "clEnqueueMemFillINTEL") == 0) return fill_below = found, fill;
  return found;
}

static cl_int describe_device(cl_device_id device, cl_device_info what, size_t room, void* out, size_t* size) {
  const cl_int result = below.clGetDeviceInfo(device, what, room, out, size);
  if (out && what == CL_DEVICE_TYPE) *(cl_device_type*)out = CL_DEVICE_TYPE_GPU;
  if (out && what == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool*)out = CL_FALSE;
  if (out && what == CL_DEVICE_SVM_CAPABILITIES) *(cl_bitfield*)out = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  if (out && what == CL_DEVICE_MAX_COMPUTE_UNITS) *(cl_uint*)out = 96;  // Far more than it runs at once.
  return result;
}

static cl_int describe_event(cl_event event, cl_event_info what, size_t room, void* out, size_t* size) {
  const cl_int result = below.clGetEventInfo(event, what, room, out, size);
  if (is_lost && what == CL_EVENT_COMMAND_EXECUTION_STATUS) *(cl_int*)out = CL_OUT_OF_RESOURCES;
  return result;
}

static cl_int wait_for_events(cl_uint count, const cl_event* list) {
  return is_lost ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : below.clWaitForEvents(count, list);
}

static cl_int finish(cl_command_queue queue) { return is_lost ? CL_OUT_OF_RESOURCES : below.clFinish(queue); }

static cl_int flush(cl_command_queue queue) {
  const cl_int result = below.clFlush(queue);
  return fails_to_flush ? CL_OUT_OF_RESOURCES : result;
}

cl_int clGetLayerInfo(cl_layer_info what, size_t room, void* out, size_t* size) {
  if (what != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (size) *size = sizeof(cl_layer_api_version);
  if (room >= sizeof(cl_layer_api_version)) *(cl_layer_api_version*)out = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const struct _cl_icd_dispatch* target, cl_uint* own_count,
                   const struct _cl_icd_dispatch** table) {
  *own_count = sizeof own / sizeof(void*);
  if (count < *own_count) return CL_INVALID_VALUE;
  own = below = *target;
  own.clGetDeviceInfo = describe_device;
  own.clGetExtensionFunctionAddressForPlatform = find_extension;
  own.clEnqueueNDRangeKernel = launch;
  own.clGetEventInfo = describe_event;
  own.clWaitForEvents = wait_for_events;
  own.clFinish = finish;
  own.clFlush = flush;
  *table = &own;
  return CL_SUCCESS;
}
