#include "runtime/capture.h"

#include <algorithm>
#include <map>
#include <thread>
#include <unordered_set>
#include <utility>

#include "runtime/graph.h"

namespace sateen::runtime {
namespace {

using Frontier = std::vector<Handle>;

struct Capture {
  std::shared_ptr<Graph> graph;
  const Stream* origin;
  CaptureMode mode;
  uint64_t id;
  std::thread::id thread = std::this_thread::get_id();
  bool invalidated = false;
};

/// Where a stream stands in a capture, or where an event was recorded.
struct Position {
  std::shared_ptr<Capture> capture;
  Frontier frontier;
};

struct Captures {
  Position& of(Stream& stream) {
    const auto found = streams.find(&stream);
    require(found != streams.end(), Status::kIllegalState);
    return found->second;
  }

  /// Of a stream whose capture is still good.
  Position& active(Stream& stream) {
    Position& position = of(stream);
    require(!position.capture->invalidated, Status::kCaptureInvalidated);
    return position;
  }

  void close(const std::shared_ptr<Capture>& capture) {
    std::erase_if(events, [&](const auto& entry) { return entry.second.capture == capture; });
    std::erase_if(streams, [&](const auto& entry) {
      if (entry.second.capture != capture) return false;
      entry.first->set_capturing(false);
      return true;
    });
    --open;
  }

  std::recursive_mutex mutex;
  std::map<Stream*, Position> streams;
  std::unordered_map<Handle, Position> events;
  uint64_t last_id = 0;
  std::atomic<int> open{0};
};

thread_local CaptureMode thread_mode = CaptureMode::kGlobal;

[[noreturn]] void spoil(Capture& capture, Status status) {
  capture.invalidated = true;
  fail(status);
}

template <class Conflicts>
void refuse_where(Status status, Conflicts conflicts) {
  auto& captures = immortal<Captures>();
  if (!captures.open) return;
  const std::scoped_lock lock(captures.mutex);
  bool any = false;
  for (auto& [stream, position] : captures.streams)
    if (conflicts(*stream, *position.capture)) any = position.capture->invalidated = true;
  require(!any, status);
}

void merge(Frontier& frontier, std::span<const Handle> nodes) {
  for (const Handle node : nodes)
    if (!std::ranges::count(frontier, node)) frontier.push_back(node);
}

/// The frontier's nodes, and all that they follow.
std::unordered_set<Handle> ancestry(const Graph& graph, Frontier pending) {
  std::unordered_set<Handle> seen;
  while (!pending.empty()) {
    const Handle handle = pending.back();
    pending.pop_back();
    if (!seen.insert(handle).second) continue;
    for (const Node* earlier : graph.node(handle).after) pending.push_back(earlier->handle);
  }
  return seen;
}

}  // namespace

void begin_capture(Stream& stream, CaptureMode mode, std::shared_ptr<Graph> graph, std::span<const Handle> after) {
  stream.device().check();
  require(stream.kind() != StreamKind::kLegacy, Status::kCaptureUnsupported);
  for (const Handle node : after) graph->node(node);
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  require(!stream.capturing(), Status::kIllegalState);
  auto capture = std::make_shared<Capture>(std::move(graph), &stream, mode, ++captures.last_id);
  captures.streams.emplace(&stream, Position{std::move(capture), {after.begin(), after.end()}});
  stream.set_capturing(true);
  ++captures.open;
}

std::shared_ptr<Graph> end_capture(Stream& stream) {
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  const Position position = captures.of(stream);
  Capture& capture = *position.capture;
  if (capture.origin != &stream) spoil(capture, Status::kCaptureUnmatched);
  require(capture.mode == CaptureMode::kRelaxed || capture.thread == std::this_thread::get_id(),
          Status::kCaptureWrongThread);

  Frontier tips;
  for (const auto& [member, other] : captures.streams)
    if (other.capture == position.capture) merge(tips, other.frontier);
  captures.close(position.capture);
  require(!capture.invalidated, Status::kCaptureInvalidated);
  const auto joined = ancestry(*capture.graph, position.frontier);
  for (const Handle tip : tips) require(joined.contains(tip), Status::kCaptureUnjoined);
  return capture.graph;
}

void abandon_capture(Stream& stream) {
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  const auto found = captures.streams.find(&stream);
  if (found == captures.streams.end()) return;
  if (const auto capture = found->second.capture; capture->origin == &stream) return captures.close(capture);
  captures.streams.erase(found);
  stream.set_capturing(false);
}

std::optional<CaptureInfo> capture_info(Stream& stream) {
  auto& captures = immortal<Captures>();
  if (!captures.open) return std::nullopt;
  const std::scoped_lock lock(captures.mutex);
  if (stream.kind() == StreamKind::kLegacy)
    for (const auto& [other, position] : captures.streams)
      require(other->kind() != StreamKind::kBlocking || &other->device() != &stream.device(), Status::kCaptureImplicit);
  if (!stream.capturing()) return std::nullopt;
  const auto& [capture, frontier] = captures.of(stream);
  return CaptureInfo{capture->invalidated, capture->id, capture->graph, frontier};
}

void update_frontier(Stream& stream, std::span<const Handle> nodes, bool replace) {
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  Position& position = captures.active(stream);
  for (const Handle node : nodes) position.capture->graph->node(node);
  Frontier frontier = replace ? Frontier() : position.frontier;
  merge(frontier, nodes);
  position.frontier = std::move(frontier);
}

CaptureMode exchange_thread_capture_mode(CaptureMode mode) { return std::exchange(thread_mode, mode); }

void capture(Stream& stream, Command command) {
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  Position& position = captures.active(stream);
  position.frontier = {position.capture->graph->add(stream.device(), std::move(command), position.frontier).handle};
}

void capture_record(Stream& stream, Handle event) {
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  const Position& position = captures.active(stream);
  captures.events[event] = position;
}

bool capture_wait(Stream& stream, Handle event) {
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  const auto found = captures.events.find(event);
  if (found == captures.events.end()) return false;
  const Position& recorded = found->second;
  if (stream.kind() == StreamKind::kLegacy) spoil(*recorded.capture, Status::kCaptureImplicit);
  Position& position = captures.streams.try_emplace(&stream, recorded.capture).first->second;
  stream.set_capturing(true);
  if (position.capture != recorded.capture) {
    recorded.capture->invalidated = true;
    spoil(*position.capture, Status::kCaptureMerge);
  }
  merge(position.frontier, recorded.frontier);
  return true;
}

void refuse_in_capture(Stream& stream, Status status) {
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  spoil(*captures.of(stream).capture, status);
}

void refuse_legacy_stream(const Device& device) {
  refuse_where(Status::kCaptureImplicit, [&](const Stream& stream, const Capture&) {
    return &stream.device() == &device && stream.kind() == StreamKind::kBlocking;
  });
}

void refuse_device_wait(const Device& device) {
  refuse_where(Status::kCaptureUnsupported,
               [&](const Stream& stream, const Capture&) { return &stream.device() == &device; });
}

void refuse_captured_event(Handle event) {
  auto& captures = immortal<Captures>();
  const std::scoped_lock lock(captures.mutex);
  const auto found = captures.events.find(event);
  if (found != captures.events.end()) spoil(*found->second.capture, Status::kCapturedEvent);
}

void refuse_unsafe_call() {
  if (thread_mode == CaptureMode::kRelaxed) return;
  refuse_where(Status::kCaptureUnsupported, [](const Stream&, const Capture& capture) {
    if (capture.thread == std::this_thread::get_id()) return capture.mode != CaptureMode::kRelaxed;
    return capture.mode == CaptureMode::kGlobal && thread_mode == CaptureMode::kGlobal;
  });
}

}  // namespace sateen::runtime
