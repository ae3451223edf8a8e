// Stream capture: work given to a stream becomes nodes of a graph, and events between streams become its edges.
#pragma once
#include "runtime/command.h"

namespace sateen::runtime {

/// Whose calls a capture forbids, when they could allocate or wait: every thread's, its own thread's, or nobody's.
enum class CaptureMode : uint8_t { kGlobal, kThreadLocal, kRelaxed };

struct CaptureInfo {
  bool invalidated;
  uint64_t id;
  std::shared_ptr<Graph> graph;
  std::span<const Handle> frontier;  ///< What the stream's next node will follow. Valid until that changes.
};

void begin_capture(Stream& stream, CaptureMode mode, std::shared_ptr<Graph> graph, std::span<const Handle> after);
std::shared_ptr<Graph> end_capture(Stream& stream);
/// Takes a stream that is being destroyed out of its capture.
void abandon_capture(Stream& stream);
std::optional<CaptureInfo> capture_info(Stream& stream);
void update_frontier(Stream& stream, std::span<const Handle> nodes, bool replace);
CaptureMode exchange_thread_capture_mode(CaptureMode mode);

void capture(Stream& stream, Command command);
void capture_record(Stream& stream, Handle event);
/// Returns false, and does nothing, if the capture that recorded the event has ended.
bool capture_wait(Stream& stream, Handle event);

// Each of these spoils the captures that a call would conflict with, and throws if there are any.
[[noreturn]] void refuse_in_capture(Stream& stream, Status status = Status::kCaptureUnsupported);
void refuse_legacy_stream(const Device& device);
void refuse_device_wait(const Device& device);
void refuse_captured_event(Handle event);
void refuse_unsafe_call();

}  // namespace sateen::runtime
