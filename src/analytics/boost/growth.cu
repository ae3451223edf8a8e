#include "analytics/boost/growth.cuh"

namespace sateen::analytics::boost {
namespace {

/// The bytes of histograms that are kept at once. It is the same on every device, since a team's members must agree.
constexpr int64_t kHistogramBytes = int64_t{1} << 29;

/// Moves so many, chosen at random, to the front.
void draw(std::vector<int32_t>& among, size_t count, uint64_t seed) {
  for (size_t k = 0; k < count; ++k)
    std::swap(among[k], among[k + ((random_bits(seed, k) >> 32) * (among.size() - k) >> 32)]);
}

class Grower {
 public:
  Grower(const Binned& binned, Rows& rows, const Statistics& statistics, const Plan& plan)
      : binned_(binned),
        rows_(rows),
        scoring_(statistics.scoring),
        rules_(scoring_.rules),
        plan_(plan),
        width_(scoring_.width()),
        sums_(rows.start(statistics)),
        deck_(plan.features) {
    for (size_t j = 0; j < plan.features.size(); ++j)
      if (!plan.shares_features || j % plan.team->size() == plan.team->rank() % plan.features.size())
        own_features_.push_back(plan.features[j]);
    const auto count = static_cast<int32_t>(sums_.back());
    sum_over_rows(sums_);
    add_node({0, count}, sums_.back(), 0), sums_.pop_back();
    if (subtracts()) {
      for (const int32_t feature : own_features_) layout_.push_back(layout_.back() + binned.sizes[feature]);
      const int64_t bins = std::reduce(binned.sizes.begin(), binned.sizes.end(), int64_t{0});
      const int64_t leaves = std::min<int64_t>({rules_.max_leaves ? rules_.max_leaves : 4096,
                                                rules_.max_depth ? 1 << std::min(rules_.max_depth - 1, 12) : 4096,
                                                grown_.tree.nodes[0].rows});
      slots_ = std::max<int64_t>(std::min(kHistogramBytes / (16 * bins), 2 * leaves), 4);
      for (int32_t slot = slots_; slot > 0;) free_slots_.push_back(--slot);
    }
  }

  Grown finish() && {
    if (plan_.regrowth) resume(*plan_.regrowth);
    std::vector<Wish> leaves;
    for (int32_t node = 0; node < std::ssize(states_); ++node)
      if (grown_.tree.nodes[node].feature < 0 && may_split(node)) leaves.push_back({node, -1});
    if (!leaves.empty()) search(leaves);
    const auto gains_less = [&](const Candidate& a, const Candidate& b) {
      return std::pair(a.split.gain, b.node) < std::pair(b.split.gain, a.node);
    };
    for (int64_t room = rules_.max_leaves ? rules_.max_leaves - 1 - std::ssize(states_) / 2 : INT32_MAX, heap = 0;
         room > 0 && !candidates_.empty();) {
      if (plan_.pause) plan_.pause();
      std::vector<Candidate> chosen;
      if (rules_.is_leaf_wise && rules_.max_leaves) {
        while (heap < std::ssize(candidates_))
          std::push_heap(candidates_.begin(), candidates_.begin() + ++heap, gains_less);
        std::ranges::pop_heap(candidates_, gains_less);
        chosen = {candidates_.back()}, candidates_.pop_back(), --heap;
      } else {
        chosen = std::exchange(candidates_, {});
        std::ranges::sort(chosen, {}, &Candidate::node);
        chosen.resize(std::min(std::ssize(chosen), room));
      }
      room -= std::ssize(chosen);
      split(chosen, room > 0);
    }
    record_values();
    return std::move(grown_);
  }

 private:
  struct State {
    Range range;
    int32_t depth, slot = -1;
  };
  struct Candidate {
    int32_t node;
    Split split;
    /// Where its left child's sums are.
    int64_t left_sums;
  };
  /// A node whose split is wanted. If it has a sibling, then that comes just before it, and has the fewer rows.
  struct Wish {
    int32_t node, sibling;
  };

  bool subtracts() const { return plan_.drawn_features == 0; }
  bool keeps_bins() const { return subtracts() || plan_.keeps_bins; }
  const int64_t* sums(int64_t node) const { return &sums_[node * width_]; }

  void sum_over_rows(std::vector<int64_t>& numbers) const {
    if (plan_.team && !plan_.shares_features) plan_.team->sum(numbers);
  }

  void add_node(Range range, int64_t rows, int32_t depth) {
    grown_.tree.nodes.push_back({.rows = rows}), states_.push_back({range, depth});
    if (keeps_bins()) grown_.goes_left.emplace_back();
  }

  /// Deals the rows down to the earlier tree's leaves, a level at a time.
  void resume(const Regrowth& regrowth) {
    grown_ = {{regrowth.earlier->tree.nodes}, regrowth.earlier->goes_left, regrowth.scales}, sums_ = regrowth.sums;
    const std::vector<Node>& nodes = grown_.tree.nodes;
    states_.resize(nodes.size());
    for (std::vector<int32_t> level{0};
         std::erase_if(level, [&](int32_t k) { return nodes[k].feature < 0; }), !level.empty();) {
      std::vector<Division> divisions;
      for (const int32_t k : level) divisions.push_back({states_[k].range, nodes[k].feature, grown_.goes_left[k]});
      const std::vector<int64_t> counts = rows_.divide(divisions);
      std::vector<int32_t> children;
      for (size_t k = 0; k < level.size(); ++k) {
        const State state = states_[level[k]];
        const int32_t left = nodes[level[k]].left, count = counts[k];
        states_[left] = {{state.range.first, count}, state.depth + 1};
        states_[left + 1] = {{state.range.first + count, state.range.count - count}, state.depth + 1};
        children.insert(children.end(), {left, left + 1});
      }
      level = std::move(children);
    }
  }

  bool may_split(int32_t node) const {
    const int64_t rows = grown_.tree.nodes[node].rows, *const own = sums(node);
    const bool is_pure =
        scoring_.outputs > 1 && std::find(own + 1, own + 1 + scoring_.outputs, own[0]) != own + 1 + scoring_.outputs;
    return states_[node].depth != (rules_.max_depth ? rules_.max_depth : -1) &&
           rows >= std::max(rules_.min_split_rows, 2 * rules_.min_leaf_rows) &&
           static_cast<double>(own[0]) * scoring_.hessian_unit >= 2 * rules_.min_hessian && !is_pure;
  }

  void release(int32_t node) {
    if (states_[node].slot >= 0) free_slots_.push_back(std::exchange(states_[node].slot, -1));
  }

  void add_job(Batch& batch, int32_t node, int32_t slot, int32_t sibling_slot) const {
    batch.jobs.push_back({states_[node].range, grown_.tree.nodes[node].rows, slot, sibling_slot});
    batch.totals.insert(batch.totals.end(), sums(node), sums(node) + width_);
  }

  void add_features(Batch& batch, int32_t node) const {
    const size_t first = batch.features.size();
    batch.features.insert(batch.features.end(), own_features_.begin(), own_features_.end());
    std::vector<int32_t> searched;
    if (may_split(node)) {
      if (rules_.level_share == 1 && rules_.node_share == 1) return;
      searched = sample_of(sample_of(plan_.features, rules_.level_share, random_bits(~plan_.seed, states_[node].depth)),
                           rules_.node_share, random_bits(plan_.seed, node));
    }
    for (int32_t& feature : std::span(batch.features).subspan(first))
      if (!std::ranges::binary_search(searched, feature)) feature = ~feature;
  }

  /// Each member has the best of its own features, and is left with the best of all.
  void agree(Findings& found) const {
    constexpr int64_t kWords = sizeof(Split) / 8 + 2;
    const int64_t count = found.splits.size();
    std::vector<int64_t> all(plan_.team->size() * count * kWords);
    for (int64_t k = 0; k < count; ++k) {
      int64_t* const to = &all[(plan_.team->rank() * count + k) * kWords];
      std::memcpy(to + 2, &found.splits[k], sizeof(Split)), std::copy_n(&found.left_sums[2 * k], 2, to);
    }
    plan_.team->sum(all);
    for (int64_t place = 0; place < plan_.team->size() * count; ++place) {
      Split offered, &best = found.splits[place % count];
      std::memcpy(static_cast<void*>(&offered), &all[place * kWords + 2], sizeof offered);
      if (std::pair(offered.gain, best.feature) > std::pair(best.gain, offered.feature))
        best = offered, std::copy_n(&all[place * kWords], 2, &found.left_sums[2 * (place % count)]);
    }
  }

  /// Whether the node has a split.
  bool note(int32_t node, const Findings& found, int64_t k) {
    Split split = found.splits[k];
    if (!(split.gain > rules_.min_gain)) return false;
    if (plan_.regrowth) {
      split.gain *= grown_.scales[node] * grown_.scales[node];
      if (split.gain <= plan_.regrowth->min_gain) return false;
    }
    candidates_.push_back({node, split, std::ssize(left_sums_)});
    left_sums_.insert(left_sums_.end(), &found.left_sums[k * width_], &found.left_sums[k * width_] + width_);
    return true;
  }

  void search(const std::vector<Wish>& wishes) {
    if (!subtracts()) {
      std::vector<int32_t> nodes;
      for (const Wish& wish : wishes) nodes.push_back(wish.node);
      nodes = search_drawn(nodes, plan_.drawn_features);
      if (plan_.drawn_features < std::ssize(deck_)) search_drawn(nodes, deck_.size());
      return;
    }
    for (size_t first = 0, end = 0; first < wishes.size(); first = end) {
      Batch batch;
      for (; end < wishes.size() && (wishes[end].sibling >= 0 || !free_slots_.empty()); ++end) {
        const auto [node, sibling] = wishes[end];
        if (sibling < 0) states_[node].slot = free_slots_.back(), free_slots_.pop_back();
        add_job(batch, node, states_[node].slot, sibling < 0 ? -1 : states_[sibling].slot), add_features(batch, node);
      }
      Findings found = rows_.search(batch, layout_, slots_, true);
      if (plan_.shares_features) agree(found);
      // Half of the slots stay free for the next batch. The children of a node that loses its slot are both summed.
      for (size_t k = first; k < end; ++k)
        if (!note(wishes[k].node, found, k - first) || std::ssize(free_slots_) < slots_ / 2) release(wishes[k].node);
    }
  }

  /// Gives the nodes that none of their features could divide at all.
  std::vector<int32_t> search_drawn(const std::vector<int32_t>& nodes, int32_t count) {
    const int32_t most_bins = std::ranges::max(binned_.sizes);
    Layout layout(count + 1);
    for (int32_t j = 0; j <= count; ++j) layout[j] = j * most_bins;
    const int64_t at_once = std::max<int64_t>(kHistogramBytes / (8 * width_ * layout.back()), 1);
    std::vector<int32_t> stuck;
    for (int64_t first = 0; first < std::ssize(nodes); first += at_once) {
      const std::span some = std::span(nodes).subspan(first, std::min(at_once, std::ssize(nodes) - first));
      Batch batch;
      for (const int32_t node : some) {
        add_job(batch, node, batch.jobs.size(), -1), draw(deck_, count, random_bits(plan_.seed, node));
        batch.features.insert(batch.features.end(), deck_.begin(), deck_.begin() + count);
      }
      const Findings found = rows_.search(batch, layout, some.size(), false);
      for (size_t k = 0; k < some.size(); ++k)
        if (!note(some[k], found, k) && found.splits[k].gain == -HUGE_VAL) stuck.push_back(some[k]);
    }
    return stuck;
  }

  /// The rows that go left, here and in all. The last level's are only reckoned, unless the tree is grown by leaves.
  std::pair<std::vector<int64_t>, std::vector<int64_t>> divide(const std::vector<Candidate>& chosen) {
    if (!rules_.is_leaf_wise && states_[chosen[0].node].depth + 1 == rules_.max_depth) {
      std::vector<int64_t> counts;
      for (const Candidate& each : chosen)
        counts.push_back(std::llround(static_cast<double>(grown_.tree.nodes[each.node].rows) *
                                      static_cast<double>(left_sums_[each.left_sums]) /
                                      static_cast<double>(sums(each.node)[0])));
      return {std::vector<int64_t>(chosen.size()), counts};
    }
    std::vector<Division> divisions;
    for (const Candidate& each : chosen)
      divisions.push_back({states_[each.node].range, each.split.feature, each.split.goes_left});
    const std::vector<int64_t> here = rows_.divide(divisions);
    std::vector<int64_t> all = here;
    sum_over_rows(all);
    return {here, all};
  }

  void split(const std::vector<Candidate>& chosen, bool goes_on) {
    const auto [here, all] = divide(chosen);
    std::vector<Wish> wishes;
    for (size_t k = 0; k < chosen.size(); ++k) {
      const auto& [parent, split, left_sums] = chosen[k];
      const int32_t left = states_.size(), count = here[k];
      const State state = states_[parent];
      add_node({state.range.first, count}, all[k], state.depth + 1);
      add_node({state.range.first + count, state.range.count - count}, grown_.tree.nodes[parent].rows - all[k],
               state.depth + 1);
      for (int j = 0; j < width_; ++j) sums_.push_back(left_sums_[left_sums + j]);
      for (int j = 0; j < width_; ++j) sums_.push_back(sums(parent)[j] - left_sums_[left_sums + j]);
      record_split(parent, split, left);
      if (plan_.regrowth) grown_.scales.resize(left + 2, double{grown_.scales[parent]});

      const int32_t small = left + (grown_.tree.nodes[left].rows > grown_.tree.nodes[left + 1].rows),
                    large = 2 * left + 1 - small;
      const bool inherits = state.slot >= 0 && may_split(large);
      if (inherits) states_[large].slot = std::exchange(states_[parent].slot, -1);
      release(parent);
      if (inherits || may_split(small)) wishes.push_back({small, -1});
      if (may_split(large)) wishes.push_back({large, inherits ? small : -1});
    }
    if (candidates_.empty()) left_sums_.clear();
    if (goes_on) search(wishes);
  }

  void record_split(int32_t parent, const Split& split, int32_t left) {
    Node& node = grown_.tree.nodes[parent];
    const bool is_categorical = binned_.are_categorical[split.feature];
    node.feature = split.feature, node.left = left, node.gain = split.gain;
    node.flags = is_categorical ? Node::kIsCategorical : split.goes_left.has(0) ? Node::kMissingGoesLeft : 0;
    if (!is_categorical) node.threshold = binned_.cut(split.feature, split.bin);
    if (keeps_bins()) grown_.goes_left[parent] = split.goes_left;
  }

  void record_values() {
    Tree& tree = grown_.tree;
    for (int64_t k = 0; Node& node : tree.nodes) {
      const int64_t* const own = sums(k);
      node.hessian = static_cast<double>(own[0]) * scoring_.hessian_unit;
      for (int j = 1; j <= scoring_.outputs; ++j)
        tree.values.push_back(own[0] == 0 ? 0
                              : rules_.criterion == Criterion::kNewton
                                  ? scoring_.step(own[0], own[j], rules_.l2)
                                  : static_cast<double>(own[j]) * scoring_.gradient_unit / node.hessian);
      for (int bin = 1; node.flags & Node::kIsCategorical && bin < kBins; ++bin)
        if (grown_.goes_left[k].has(bin))
          tree.members.push_back(static_cast<int32_t>(binned_.cut(node.feature, bin))), ++node.members;
      ++k;
    }
  }

  const Binned& binned_;
  Rows& rows_;
  const Scoring& scoring_;
  const Rules& rules_;
  const Plan& plan_;
  const int64_t width_;
  std::vector<int64_t> sums_, left_sums_;
  std::vector<int32_t> deck_, own_features_, free_slots_;
  Layout layout_{0};
  int32_t slots_ = 0;
  Grown grown_;
  std::vector<State> states_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Step> steps_of(const Grown& grown, const std::vector<double>& values) {
  std::vector<Step> steps;
  for (int32_t k = 0; const Node& node : grown.tree.nodes) {
    Step& step = steps.emplace_back(std::max(node.feature, 0), node.feature < 0 ? k : node.left, BinSet{}, values[k]);
    for (int word = 0; node.feature >= 0 && word < kBins / 64; ++word)
      step.goes_right.words[word] = ~grown.goes_left[k].words[word];
    ++k;
  }
  return steps;
}

std::vector<int32_t> all_features(const Binned& binned) {
  std::vector<int32_t> features(binned.features);
  std::iota(features.begin(), features.end(), 0);
  return features;
}

std::vector<int32_t> sample_of(std::vector<int32_t> features, double share, uint64_t seed) {
  if (share >= 1) return features;
  const auto count = static_cast<size_t>(std::max(share * static_cast<double>(features.size()) + 1e-9, 1.0));
  draw(features, count, seed);
  features.resize(count), std::ranges::sort(features);
  return features;
}

Grown grow(const Binned& binned, Rows& rows, const Statistics& statistics, const Plan& plan) {
  return Grower(binned, rows, statistics, plan).finish();
}

}  // namespace sateen::analytics::boost
