// The module's face to the runtime, and the recording of API calls.
#include <algorithm>

#include "tools/profile/recorder/lines.h"
#include "tools/profile/recorder/nvtx.h"
#include "tools/profile/recorder/process.h"

namespace sateen::profile {
namespace {

Function describe(std::string_view name, Journal& journal) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  return {.name = journal.text(name),
          .is_step = !name.starts_with("cu") && !name.starts_with("cl"),
          .waits = has("Synchronize") || has("Query") || has("Free") || (has("Memcpy") && !has("Async")) ||
                   name == "clFinish" || name == "clWaitForEvents" || has("EnqueueRead") || has("EnqueueMap"),
          .starts_recording = has("ProfilerStart"),
          .stops_recording = has("ProfilerStop")};
}

class Recorder final : public runtime::Tracer {
 public:
  void begin(const char* name) noexcept override {
    Thread& thread = this_thread();
    Process& process = thread.process;
    const auto [entry, is_new] = thread.functions.try_emplace(name);
    if (is_new) entry->second = describe(name, process.journal);
    const Function& function = entry->second;
    if (function.starts_recording) process.recording = true;

    OpenCall call{&function, now(), nullptr};
    CallRecord* const query = std::exchange(thread.last_query, nullptr);
    if (query && query->name == function.name && call.start - query->interval.end < kLongestPollingPause)
      call.record = query;
    else if (process.recording)
      call.record = process.journal.add(CallRecord{
          .is_step = function.is_step, .name = function.name, .interval = {call.start, 0}, .thread = thread.id});
    thread.calls.push_back(call);
  }

  void end(int result) noexcept override {
    Thread& thread = this_thread();
    if (thread.calls.empty()) return;  // It began before a fork.
    const auto [function, start, record] = thread.calls.back();
    thread.calls.pop_back();
    if (record) {
      record->result = result;
      record->interval.end = now();
      record->busy += record->interval.end - start;
      ++record->count;
    }
    if (static_cast<driver::Status>(result) == driver::Status::kNotReady)
      thread.last_query = record;
    else if (function->waits)
      thread.process.work.collect();  // What the program has seen to be done is then safe from a crash.
    if (function->stops_recording && thread.process.obeys_start_and_stop) thread.process.recording = false;
  }

  void launch(const Target& target, driver::Launch launch, std::string_view name) override {
    Thread& thread = this_thread();
    if (!thread.process.recording) return target.queue.launch(launch);
    thread.process.work.launch(target, outer_call(thread), launch, name);
  }

  void copy(const Target& target, runtime::CopyCommand command, driver::Completion completion) override {
    Thread& thread = this_thread();
    if (!thread.process.recording) return target.queue.copy(command.copy, completion);
    thread.process.work.copy(target, outer_call(thread), command, completion);
  }

  void fill(const Target& target, driver::Fill fill) override {
    Thread& thread = this_thread();
    if (!thread.process.recording) return target.queue.fill(fill);
    thread.process.work.fill(target, outer_call(thread), fill);
  }

  void call(const Target& target, std::function<void(driver::Status)> function) override {
    Thread& thread = this_thread();
    if (!thread.process.recording) return target.queue.call(std::move(function));
    thread.process.work.call(target, outer_call(thread), std::move(function));
  }

  void lowered(const std::string& path, std::span<const std::string> arguments) override {
    if (std::ranges::count(arguments, "--variant=profile") == 0) return;
    const auto option = std::ranges::find(arguments, "--kernel");
    watch_lines(path, option != arguments.end() ? option[1] : "");
  }

  void forget(const runtime::Device& device) override { this_process().work.forget(device); }
  void* annotator(std::string_view name) override { return find_nvtx_function(name); }

 private:
  static constexpr uint64_t kLongestPollingPause = 50'000;

  static Slot outer_call(const Thread& thread) {
    return thread.calls.empty() ? 0 : thread.process.journal.slot_of(thread.calls.front().record);
  }
};

}  // namespace
}  // namespace sateen::profile

extern "C" __attribute__((visibility("default"))) sateen::runtime::Tracer* sateen_start_tracer() {
  return &sateen::runtime::immortal<sateen::profile::Recorder>();
}
