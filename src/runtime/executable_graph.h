// A snapshot of a graph that is ready to run. Its nodes run one after another, in the stream that it is launched in.
// From the second launch without a change on, a driver that has a faster form for the whole sequence is given it.
#pragma once
#include "runtime/graph.h"

namespace sateen::runtime {

class ExecutableGraph {
 public:
  /// The values are CUDA's.
  enum class Mismatch : uint8_t { kNone = 0, kTopology = 2, kNodeType = 3 };
  struct Update {
    Mismatch mismatch = Mismatch::kNone;
    Handle node = nullptr;
  };

  /// With this flag, a launch first frees what the one before it allocated and left. The others are only remembered.
  static constexpr uint64_t kFreesOnLaunch = 1;

  ExecutableGraph(const Graph& graph, uint64_t flags);

  uint64_t flags() const { return flags_; }
  void launch(Stream& stream);
  /// Takes the commands of a graph of the same shape, or changes nothing and says how it differs.
  Update update(const Graph& graph);
  /// `original` is a node of the graph that this was made from.
  void set_command(Handle original, Command command);
  void set_enabled(Handle original, bool enabled);
  bool enabled(Handle original);
  bool recorded_on(const Device& device) const { return recording_ && recorded_for_ == &device; }

 private:
  Node& node(Handle original) const;
  void record(Device& device);
  void forget_recording();
  void gather_belongings();

  std::mutex mutex_;
  const std::shared_ptr<Graph> graph_;
  const std::vector<size_t> order_;
  const uint64_t flags_;
  // Of the graph and of all that are inside it.
  std::vector<std::shared_ptr<Condition>> conditions_;
  std::vector<std::shared_ptr<void>> user_objects_;

  std::unordered_map<Handle, Node*> by_original_;
  std::weak_ptr<Stream> last_stream_;
  bool launched_unchanged_ = false;
  const Device* recorded_for_ = nullptr;  ///< Set even if no recording came of it.
  std::unique_ptr<driver::Recording> recording_;
};

}  // namespace sateen::runtime
