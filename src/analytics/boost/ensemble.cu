#include "analytics/boost/ensemble.h"

#include "analytics/items.cuh"

namespace sateen::analytics::boost {
namespace {

struct Root {
  int64_t first_node;
  int32_t output, depth;
};

/// A leaf leads left to itself, whatever it is given.
struct alignas(16) Fork {
  /// In a categorical one, these bits are where its members start and end.
  double threshold;
  uint32_t feature : 28, flags : 4;
  int32_t left;

  SATEEN_ANYWHERE bool plainly_goes_right(double x) const {
    return (x > threshold) | ((x != x) & !(flags & Node::kMissingGoesLeft));
  }

  SATEEN_ANYWHERE bool goes_right(double x, const int32_t* members) const {
    if (flags & Node::kNanIsZero && x != x) x = 0;
    if (x != x || (flags & Node::kZeroIsMissing && std::fabs(x) <= 1e-35f)) return !(flags & Node::kMissingGoesLeft);
    if (!(flags & Node::kIsCategorical)) return x > threshold;
    if (x <= -1 || x >= INT32_MAX) return true;
    const auto bits = __builtin_bit_cast(uint64_t, threshold), first = bits >> 32, count = (bits & UINT32_MAX) - first;
    return count == 0 ||
           members[first + last_at_most(members + first, count, static_cast<int32_t>(x))] != static_cast<int32_t>(x);
  }
};

}  // namespace

Ensemble::Ensemble(const std::vector<TreeView>& trees, int32_t features, int32_t outputs, int32_t width, int device)
    : features_(features), outputs_(outputs), width_(width), count_(trees.size()) {
  std::vector<Root> roots;
  std::vector<Fork> forks;
  std::vector<double> values;
  std::vector<int32_t> members, depths;
  // A forest goes in parts through the same memory, whose pages would otherwise cost more than the copy.
  const Work work(device);
  std::vector<Array> sent_forks, sent_values;
  int64_t sent = 0;
  const auto send = [&] {
    sent_forks.push_back(to_device(work, forks).array), sent_values.push_back(to_device(work, values).array);
    sent += std::ssize(forks), forks.clear(), values.clear();
  };
  for (const TreeView& tree : trees) {
    if (forks.size() > 1 << 17) send();
    const auto require = [&](bool holds, std::string_view fault) {
      if (!holds) fail(Cause::kValue, "tree {} is damaged: {}", roots.size(), fault);
    };
    const int64_t count = tree.nodes.size();
    require(count > 0 && count < INT32_MAX && width > 0 && std::ssize(tree.values) == count * width,
            "its nodes and values do not match");
    require(tree.output >= 0 && tree.output <= outputs - width, "it is for an output that the model lacks");
    Root root{sent + std::ssize(forks), tree.output, 0};
    depths.assign(count, 0);
    uint64_t next_member = members.size();
    members.insert(members.end(), tree.members.begin(), tree.members.end());
    for (int32_t k = 0; k < count; ++k) {
      const Node& node = tree.nodes[k];
      if (node.feature < 0) {
        forks.push_back({HUGE_VAL, 0, Node::kMissingGoesLeft, k});
        continue;
      }
      require(node.feature < std::min(features, 1 << 28), "it splits a feature that the model lacks");
      require(node.left > k && node.left < count - 1, "a node's children do not come after it");
      require(node.members >= 0 && next_member + node.members <= std::min<uint64_t>(members.size(), UINT32_MAX),
              "its categories are cut short");
      const uint64_t span = next_member << 32 | (next_member + node.members);
      forks.push_back({node.flags & Node::kIsCategorical ? std::bit_cast<double>(span) : node.threshold,
                       static_cast<uint32_t>(node.feature), node.flags & 15u, node.left});
      next_member += node.members, is_plain_ &= (node.flags & ~Node::kMissingGoesLeft) == 0;
      for (const int32_t child : {node.left, node.left + 1}) depths[child] = std::max(depths[child], depths[k] + 1);
      root.depth = std::max(root.depth, depths[k] + 1);
    }
    roots.push_back(root), values.insert(values.end(), tree.values.begin(), tree.values.end());
  }
  send();
  const auto joined = [](const std::vector<Array>& parts) {
    return parts.size() == 1 ? parts[0] : libs::array::concatenate(parts, 0);
  };
  roots_ = to_device(work, roots).array, members_ = to_device(work, members).array;
  forks_ = joined(sent_forks), values_ = joined(sent_values);
}

/// Calls `use(row, tree, root, leaf)`, for a row's trees in their order.
template <class Use>
void Ensemble::walk(const Array& x, int64_t first, int64_t end, const Use& use) const {
  const Work work(x.device());
  if (x.rank() != 2 || x.shape[1] != features_ || features_ < 1)
    fail(Cause::kValue, "the matrix must have {} columns", features_);
  const Root* const roots = work.read<Root>(roots_);
  const Fork* const forks = work.read<Fork>(forks_);
  const int32_t* const members = work.read<int32_t>(members_);
  const int64_t rows = x.shape[0], stride = features_;
  // The host takes a run of rows down one tree together, and drops those that have ended if the tree is deep.
  const auto on = [&]<class T>(const T* data, const auto& goes_right) {
    if (!host_computes(work))
      return libs::for_each(rows, work.context(), [=](int64_t i) {
        for (int64_t t = first; t < end; ++t) {
          const Fork* const tree = forks + roots[t].first_node;
          int32_t at = 0;
          for (Fork fork = tree[0]; fork.left != at; fork = tree[at])
            at = fork.left + goes_right(fork, data[i * stride + fork.feature]);
          use(i, t, roots[t], at);
        }
      });
    constexpr int kRun = 256;
    const int64_t length = std::clamp<int64_t>((1 << 18) / (stride * sizeof(T)), 16, kRun);
    each_row_on_host(
        work, libs::divide_up(rows, length),
        [=](int64_t run) {
          const int count = std::min(rows - run * length, length);
          const T* const block = data + run * length * stride;
          for (int64_t t = first; t < end; ++t) {
            const Fork* const tree = forks + roots[t].first_node;
            int32_t at[kRun], live[kRun];
            for (int k = 0; k < count; ++k) at[k] = 0, live[k] = k;
            const auto step = [&](int k) {
              return tree[at[k]].left + goes_right(tree[at[k]], block[k * stride + tree[at[k]].feature]);
            };
            if (roots[t].depth <= 8) {
              for (int level = 0; level < roots[t].depth; ++level)
                for (int k = 0; k < count; ++k) at[k] = step(k);
            } else {
              for (int left = count, kept; left > 0; left = kept) {
                kept = 0;
                for (const int k : std::span(live, left)) {
                  const int32_t next = step(k);
                  live[kept] = k, kept += next != at[k], at[k] = next;
                }
              }
            }
            for (int k = 0; k < count; ++k) use(run * length + k, t, roots[t], at[k]);
          }
        },
        length * (end - first));
  };
  const auto with = [&](const auto& goes_right) {
    x.type == Type::kFloat32 ? on(elements_of<float>(work, x, "the matrix"), goes_right)
                             : on(elements_of<double>(work, x, "the matrix"), goes_right);
  };
  if (is_plain_) return with([](const Fork& fork, double value) { return fork.plainly_goes_right(value); });
  with([members](const Fork& fork, double value) { return fork.goes_right(value, members); });
}

void Ensemble::add(const Array& x, int64_t first, int64_t end, const Array& margins) const {
  const Work work(x.device());
  if (first < 0 || first > end || end > count_) fail(Cause::kIndex, "there are {} trees", count_);
  const int64_t rows = x.shape[0], width = width_;
  elements_of<double>(work, margins, "the margins", outputs_ * rows);
  walk(x, first, end,
       [=, margin = work.write<double>(margins), value = work.read<double>(values_)](int64_t i, int64_t,
                                                                                     const Root& root, int32_t leaf) {
         const double* const own = value + (root.first_node + leaf) * width;
         margin[root.output * rows + i] += own[0];
         for (int64_t k = 1; k < width; ++k) margin[(root.output + k) * rows + i] += own[k];
       });
}

Array Ensemble::leaves(const Array& x, int64_t first, int64_t end) const {
  const Work work(x.device());
  if (first < 0 || first > end || end > count_) fail(Cause::kIndex, "there are {} trees", count_);
  const int64_t rows = x.shape[0];
  const Array result = work.make({end - first, rows}, Type::kInt32);
  walk(x, first, end, [=, to = work.write<int32_t>(result)](int64_t i, int64_t t, const Root&, int32_t leaf) {
    to[(t - first) * rows + i] = leaf;
  });
  return result;
}

}  // namespace sateen::analytics::boost
