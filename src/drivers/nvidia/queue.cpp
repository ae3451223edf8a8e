#include "drivers/nvidia/queue.h"

#include "drivers/nvidia/module.h"
#include "support/spare_threads.h"

namespace sateen::driver::nvidia {
namespace {

class NvidiaEvent final : public Event {
 public:
  NvidiaEvent(Context& context, EventOptions options) : context_(context) {
    constexpr unsigned kBlocking = 1, kUntimed = 2;
    check(context.enter().cuEventCreate(&event_, (options.blocking ? kBlocking : 0) | (options.timed ? 0 : kUntimed)));
  }
  NvidiaEvent(const NvidiaEvent&) = delete;
  NvidiaEvent& operator=(const NvidiaEvent&) = delete;
  ~NvidiaEvent() override { context_.enter_quietly().cuEventDestroy_v2(event_); }

  static Object of(Event& event) { return static_cast<NvidiaEvent&>(event).event_; }

  bool done() override { return ready(context_.enter().cuEventQuery(event_)); }
  void synchronize() override { check(context_.enter().cuEventSynchronize(event_)); }
  float milliseconds_since(Event& start) override {
    float milliseconds = 0;
    check(context_.enter().cuEventElapsedTime(&milliseconds, of(start), event_));
    return milliseconds;
  }

 private:
  Context& context_;
  Object event_ = nullptr;
};

class NvidiaQueue final : public Queue {
 public:
  NvidiaQueue(Context& context, Gates& gates, QueueOptions options) : context_(context), gates_(gates) {
    const unsigned non_blocking = options.is_blocking ? 0 : 1;
    const Library& library = context.enter();
    if (!options.is_default) check(library.cuStreamCreateWithPriority(&stream_, non_blocking, options.priority));
  }
  NvidiaQueue(const NvidiaQueue&) = delete;
  NvidiaQueue& operator=(const NvidiaQueue&) = delete;
  ~NvidiaQueue() override {
    if (stream_) context_.enter_quietly().cuStreamDestroy_v2(stream_);
  }

  Object stream() const { return stream_; }

  void launch(const Launch& launch) override { launch_kernel(context_, stream_, launch); }

  // The library reads a pageable source before it returns, which is all that kSourceRead asks.
  void copy(const Copy& copy, Completion completion) override {
    const Library& library = context_.enter();
    if (copy.height == 1 && copy.depth == 1) {
      check(library.cuMemcpyAsync(copy.to, copy.from, copy.width, stream_));
    } else {
      const auto side = [&](Address address, size_t pitch, size_t slice) {
        return Copy3D::Side{.address = address, .pitch = pitch, .height = copy.depth > 1 ? slice / pitch : copy.height};
      };
      const Copy3D box{side(copy.from, copy.from_pitch, copy.from_slice), side(copy.to, copy.to_pitch, copy.to_slice),
                       copy.width, copy.height, copy.depth};
      check(library.cuMemcpy3DAsync_v2(&box, stream_));
    }
    if (completion == Completion::kDone) check(library.cuStreamSynchronize(stream_));
  }

  void fill(const Fill& fill) override {
    const Library& library = context_.enter();
    const auto with = [&](auto row, auto rows) {
      check(fill.height == 1 ? row(fill.to, fill.value, fill.width, stream_)
                             : rows(fill.to, fill.pitch, fill.value, fill.width, fill.height, stream_));
    };
    if (fill.element_bytes == 1) return with(library.cuMemsetD8Async, library.cuMemsetD2D8Async);
    if (fill.element_bytes == 2) return with(library.cuMemsetD16Async, library.cuMemsetD2D16Async);
    with(library.cuMemsetD32Async, library.cuMemsetD2D32Async);
  }

  // The callback hands the function to another thread, and a gate holds the stream meanwhile. After a fault nothing
  // waits for a gate.
  void call(std::function<void(Status)> function) override {
    const std::scoped_lock lock(calling_);
    const auto gate = gates_.take(stream_);
    if (!gate) return call_back(std::move(function));
    call_back([&gates = gates_, gate = *gate, function = std::move(function)](Status status) mutable {
      auto run = [&gates, gate, status, function = std::move(function)]() mutable {
        std::exchange(function, nullptr)(status);
        gates.open(gate);
      };
      status == Status::kSuccess ? run_on_spare_thread(std::move(run)) : run();
    });
    gates_.place(stream_, *gate);
  }

  void notify(std::function<void()> function) override {
    call_back([function = std::move(function)](Status) { function(); });
  }

  std::function<void()> hold() override {
    const auto gate = gates_.take(stream_);
    if (!gate) return Queue::hold();
    gates_.place(stream_, *gate);
    return [&gates = gates_, gate = *gate] { gates.open(gate); };
  }

  void record(Event& event) override { check(context_.enter().cuEventRecord(NvidiaEvent::of(event), stream_)); }
  void wait(Event& event) override { wait_for(NvidiaEvent::of(event)); }
  void wait_for(Object event) { check(context_.enter().cuStreamWaitEvent(stream_, event, 0)); }
  void order_with_foreign(Object stream, bool goes_first) override {
    NvidiaEvent event(context_, {});
    const Library& library = context_.enter();
    check(library.cuEventRecord(NvidiaEvent::of(event), goes_first ? stream_ : stream));
    check(library.cuStreamWaitEvent(goes_first ? stream : stream_, NvidiaEvent::of(event), 0));
  }
  bool idle() override { return ready(context_.enter().cuStreamQuery(stream_)); }
  void synchronize() override { check(context_.enter().cuStreamSynchronize(stream_)); }

 private:
  void call_back(std::function<void(Status)> function) {
    using Function = std::function<void(Status)>;
    const auto trampoline = [](Object /*stream*/, Result result, void* data) {
      const std::unique_ptr<Function> owned(static_cast<Function*>(data));
      (*owned)(static_cast<Status>(result));
    };
    const Library& library = context_.enter();
    auto* const pending = new Function(std::move(function));
    const Result result = library.cuStreamAddCallback(stream_, trampoline, pending, 0);
    if (result != 0) delete pending;
    check(result);
  }

  Context& context_;
  Gates& gates_;
  Object stream_ = nullptr;
  std::mutex calling_;  ///< Keeps a callback and its gate together.
};

class NvidiaRecording final : public Recording {
 public:
  NvidiaRecording(Context& context, Gates& gates, const std::function<void(Queue&)>& commands) : context_(context) {
    constexpr int kRelaxed = 2;
    NvidiaQueue queue(context, gates, {});
    const Library& library = context.enter();
    check(library.cuStreamBeginCapture_v2(queue.stream(), kRelaxed));
    std::exception_ptr failure;
    try {
      commands(queue);
    } catch (...) {
      failure = std::current_exception();
    }
    Object graph = nullptr;
    Result result = library.cuStreamEndCapture(queue.stream(), &graph);
    if (!failure && result == 0) result = library.cuGraphInstantiateWithFlags(&executable_, graph, 0);
    if (graph) library.cuGraphDestroy(graph);
    if (failure) std::rethrow_exception(failure);
    check(result);
  }
  NvidiaRecording(const NvidiaRecording&) = delete;
  NvidiaRecording& operator=(const NvidiaRecording&) = delete;
  ~NvidiaRecording() override { context_.enter_quietly().cuGraphExecDestroy(executable_); }

  void run(Queue& queue) override { check(context_.enter().cuGraphLaunch(executable_, stream_of(queue))); }

 private:
  Context& context_;
  Object executable_ = nullptr;
};

}  // namespace

std::unique_ptr<Recording> make_recording(Context& context, Gates& gates, const std::function<void(Queue&)>& commands) {
  return std::make_unique<NvidiaRecording>(context, gates, commands);
}

std::unique_ptr<Queue> make_queue(Context& context, Gates& gates, QueueOptions options) {
  return std::make_unique<NvidiaQueue>(context, gates, options);
}

std::unique_ptr<Event> make_event(Context& context, EventOptions options) {
  return std::make_unique<NvidiaEvent>(context, options);
}

Object stream_of(const Queue& queue) { return static_cast<const NvidiaQueue&>(queue).stream(); }

void wait_for_event(Queue& queue, Object event) { static_cast<NvidiaQueue&>(queue).wait_for(event); }

}  // namespace sateen::driver::nvidia
