#include "drivers/opencl/queue.h"

#include "drivers/opencl/launcher.h"
#include "drivers/opencl/transfers.h"

namespace sateen::driver::opencl {
namespace {

/// One record of an event. It has OpenCL's event once its queue's backlog has got that far.
struct Mark {
  explicit Mark(Context& context) : context(context) {}

  bool is_done() const { return is_given && (!event || context.is_over(event.get())); }

  void wait() const {
    is_given.wait(false);
    cl_event handle = event.get();
    if (const cl_int result = handle ? cl().clWaitForEvents(1, &handle) : CL_SUCCESS) context.fail_command(result);
  }

  Context& context;
  std::atomic<bool> is_given = false;
  OwnedEvent event;  ///< Stays null if OpenCL fails to make one.
};

class OpenClEvent final : public Event {
 public:
  explicit OpenClEvent(Context& context) : context_(context) {}

  static std::shared_ptr<Mark> latest(Event& event) { return static_cast<OpenClEvent&>(event).latest_; }
  std::shared_ptr<Mark> renew() {
    auto mark = std::make_shared<Mark>(context_);
    latest_ = mark;
    return mark;
  }

  bool done() override {
    const auto mark = latest(*this);
    const bool is_done = !mark || mark->is_done();
    context_.throw_fault();
    return is_done;
  }

  void synchronize() override {
    if (const auto mark = latest(*this)) mark->wait();
    context_.throw_fault();
  }

  float milliseconds_since(Event& start) override {
    const auto time_of = [](Event& event) {
      int64_t time = 0;
      check(cl().clGetEventProfilingInfo(latest(event)->event.get(), CL_PROFILING_COMMAND_END, sizeof time, &time,
                                         nullptr),
            "time an event");
      return time;
    };
    return static_cast<float>(static_cast<double>(time_of(*this) - time_of(start)) * 1e-6);
  }

 private:
  Context& context_;
  std::atomic<std::shared_ptr<Mark>> latest_;
};

class OpenClQueue final : public Queue {
 public:
  explicit OpenClQueue(Context& context) : context_(context), queue_(context), launcher_(context, queue_) {}
  OpenClQueue(const OpenClQueue&) = delete;
  OpenClQueue& operator=(const OpenClQueue&) = delete;
  ~OpenClQueue() override { queue_.finish(); }

  void launch(const Launch& launch) override { launcher_.launch(launch); }

  void copy(const Copy& copy, Completion completion) override {
    // With nothing to wait for, a large source is read once by copying it now.
    constexpr size_t kWorthWaiting = size_t{1} << 20;
    const bool waits = completion == Completion::kDone ||
                       (completion == Completion::kSourceRead && copy.width >= kWorthWaiting && queue_.is_idle());
    queue_copy(context_, queue_, copy, completion == Completion::kSourceRead && !waits);
    if (waits) synchronize();
  }

  void fill(const Fill& fill) override { queue_fill(context_, queue_, fill); }

  void call(std::function<void(Status)> function) override {
    queue_.give_later({}, [this, function = std::move(function)] { function(context_.fault()); });
  }

  void record(Event& event) override {
    queue_.give([this, mark = static_cast<OpenClEvent&>(event).renew()] {
      const std::unique_ptr<Mark, void (*)(Mark*)> announce(mark.get(), [](Mark* given) {
        given->is_given = true;
        given->is_given.notify_all();
      });
      mark->event = queue_.mark();
    });
  }

  void wait(Event& event) override {
    const auto mark = OpenClEvent::latest(event);
    if (!mark || mark->is_done()) return;
    if (!mark->is_given || &mark->context != &context_) return queue_.give_later([mark] { mark->wait(); });
    queue_.give([this, mark] {
      cl_event handle = mark->event.get();
      check(cl().clEnqueueBarrierWithWaitList(queue_.handle(), 1, &handle, nullptr), "make a queue wait for an event");
    });
  }

  bool idle() override {
    const bool is_idle = queue_.is_idle();
    context_.throw_fault();
    return is_idle;
  }

  void synchronize() override {
    queue_.finish();
    context_.throw_fault();
  }

 private:
  Context& context_;
  CommandQueue queue_;
  Launcher launcher_;
};

}  // namespace

std::unique_ptr<Queue> make_queue(Context& context) { return std::make_unique<OpenClQueue>(context); }
std::unique_ptr<Event> make_event(Context& context) { return std::make_unique<OpenClEvent>(context); }

}  // namespace sateen::driver::opencl
