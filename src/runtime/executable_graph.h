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

  /// With `frees_on_launch`, a launch first frees what the one before it allocated and left.
  ExecutableGraph(const Graph& graph, bool frees_on_launch);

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

  std::mutex mutex_;
  const std::shared_ptr<Graph> graph_;
  const std::vector<size_t> order_;
  const bool frees_on_launch_;
  std::unordered_map<Handle, Node*> by_original_;
  std::weak_ptr<Stream> last_stream_;
  bool launched_unchanged_ = false;
  const Device* recorded_for_ = nullptr;  ///< Set even if no recording came of it.
  std::unique_ptr<driver::Recording> recording_;
};

}  // namespace sateen::runtime
