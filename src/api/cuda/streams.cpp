// Streams, events and host callbacks.
#include "api/cuda/commands.h"
#include "api/foreign_streams.h"
#include "api/host_work.h"
#include "runtime/capture.h"
#include "runtime/event.h"
#include "runtime/shared_memory.h"
#include "runtime/tracing.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

std::shared_ptr<Event> event_of(cudaEvent_t event) { return handles<Event>().at(event); }

/// They are all hints, kept only to be given back.
struct StreamAttributes {
  cudaLaunchAttributeValue window{}, policy{.syncPolicy = cudaSyncPolicyAuto}, priority{};

  cudaLaunchAttributeValue& at(cudaLaunchAttributeID id) {
    if (id == cudaStreamAttributeAccessPolicyWindow) return window;
    if (id == cudaStreamAttributeSynchronizationPolicy) return policy;
    require(id == cudaStreamAttributePriority);
    return priority;
  }
};

std::shared_ptr<StreamAttributes> attributes_of(cudaStream_t stream) {
  const auto target = stream_of(stream);
  const auto initial = std::make_shared<StreamAttributes>();
  initial->priority.priority = target->priority();
  // An earlier entry stays.
  return handles<StreamAttributes>().at(handles<StreamAttributes>().add(initial, target->handle()));
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return entry([&] {
    require(stream && flags <= cudaStreamNonBlocking);
    const StreamKind kind = flags ? StreamKind::kNonBlocking : StreamKind::kBlocking;
    *stream = as<cudaStream_t>(usable_device().streams().create(kind, priority)->handle());
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return entry([&] {
    const auto target = handles<Stream>().at(stream);
    target->device().check();
    handles<StreamAttributes>().take(stream);
    target->device().streams().destroy(*target);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return entry([&] { need(flags) = stream_of(stream)->kind() == StreamKind::kNonBlocking; });
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return entry([&] { need(priority) = stream_of(stream)->priority(); });
}
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return entry([&] { need(device) = stream_of(stream)->device().ordinal(); });
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return entry([&] { need(id) = as<uintptr_t>(stream_of(stream)->handle()); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                   const cudaLaunchAttributeValue* value) {
  return entry([&] { attributes_of(stream)->at(id) = need(value); });
}
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID id, cudaLaunchAttributeValue* value) {
  return entry([&] { need(value) = attributes_of(stream)->at(id); });
}
cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return entry([&] { *attributes_of(to) = *attributes_of(from); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return query_entry([&] { return stream_of(stream)->idle(); });
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return entry([&] { stream_of(stream)->synchronize(); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return entry([&] {
    require(flags <= cudaEventWaitExternal);
    if (flags) return submit(*stream_of(stream), WaitForEvent{event});
    event_of(event)->hold_back(*stream_of(stream));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return sateen_call_on_host(stream, flags == 0 ? callback : nullptr, data, false);
}

cudaError_t sateen_call_on_host(cudaStream_t stream, cudaStreamCallback_t callback, void* data, bool only_computes) {
  return entry([&] {
    require(callback != nullptr);
    const auto target = stream_of(stream);
    if (target->capturing()) refuse_in_capture(*target);
    enqueue(*target, [=](Status status) { callback(stream, static_cast<cudaError_t>(status), data); }, only_computes);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return entry([&] {
    require(function != nullptr);
    submit(*stream_of(stream), HostCall{function, data});
  });
}

cudaError_t sateen_compute_on_host(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return entry([&] { submit(*stream_of(stream), HostCall{function, data, true}); });
}

cudaError_t sateen_order_with_foreign(cudaStream_t stream, void* foreign, bool goes_first) {
  return entry([&] { stream_of(stream)->submit([&](auto& queue) { queue.order_with_foreign(foreign, goes_first); }); });
}

bool sateen_is_at_rest(cudaStream_t stream) {
  try {
    return !tracer && stream_of(stream)->is_at_rest();
  } catch (const std::exception&) {
    return false;  // The call that queues the work reports it.
  }
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return entry([&] {
    require(event && (flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) == 0);
    const sateen::driver::EventOptions options{!(flags & cudaEventDisableTiming), (flags & cudaEventBlockingSync) != 0};
    require(!options.timed || !(flags & cudaEventInterprocess));
    Device& device = usable_device();
    const auto created = flags & cudaEventInterprocess
                             ? std::make_shared<Event>(device, sharing_of(device).create_event(options))
                             : std::make_shared<Event>(device, options);
    *event = as<cudaEvent_t>(handles<Event>().add(created, created->handle()));
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return entry([&] { handles<Event>().remove(event)->device().check(); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return entry([&] {
    require(flags <= cudaEventRecordExternal);
    if (flags) return submit(*stream_of(stream), RecordEvent{event});
    event_of(event)->record(*stream_of(stream));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return query_entry([&] { return event_of(event)->done(); });
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return entry([&] { event_of(event)->synchronize(); });
}
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return query_entry([&] {
    require(milliseconds != nullptr);
    const auto elapsed = event_of(end)->milliseconds_since(*event_of(start));
    if (elapsed) *milliseconds = *elapsed;
    return elapsed.has_value();
  });
}
