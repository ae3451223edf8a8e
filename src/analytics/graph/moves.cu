#include "analytics/graph/moves.cuh"

namespace sateen::analytics::graph {
namespace {

constexpr int64_t kBatches = 48, kMostPasses = 100;

/// Finds each vertex's best community. A vertex has a hash table, of two slots for each of its edges.
class Chooser {
 public:
  Chooser(const Work& work, const Level& level, Vertex* community)
      : work_(work),
        level_(level),
        community_(community),
        slots_(filled<Slot>(work, host_computes(work) ? 0 : 2 * level.links.count, {})),
        choices_(filled<Choice>(work, host_computes(work) ? 0 : level.links.vertices, {})),
        wishes_(filled<Vertex>(work, level.links.vertices, kNone)),
        held_totals_(filled<int64_t>(work, 2 * level.links.vertices, 0)),
        totals_{held_totals_.data, held_totals_.data + level.links.vertices} {
    each_row(work, level.links.vertices,
             [=, totals = totals_](int64_t v) { totals.add(community[v], level.strengths, v); });
  }

  const Strengths& totals() const { return totals_; }
  /// The community that each vertex of the batch would move to, or kNone.
  Vertex* wishes() const { return wishes_.data; }

  /// If there are `bounds`, only neighbours within the vertex's own count.
  void choose(Vertices batch, const Vertex* bounds) const {
    const Judge judge{level_, totals_, community_, bounds};
    host_computes(work_) ? choose_by_vertices(batch, judge) : choose_by_edges(batch, judge);
  }

 private:
  struct Slot {
    Vertex community = kNone;
    int64_t weight = 0;
  };
  struct Choice {
    int64_t best = INT64_MIN, weight_within = 0;
  };

  struct Judge {
    Level level;
    Strengths totals;
    const Vertex *community, *bounds;

    SATEEN_ANYWHERE bool counts(Vertex v, int64_t e) const {
      return !bounds || bounds[level.links.targets[e]] == bounds[v];
    }
    /// What the vertex adds to a community, in an order that breaks ties by the community's number.
    SATEEN_ANYWHERE int64_t merit(Vertex v, Slot slot) const {
#pragma clang fp contract(off)
      const Vertex c = slot.community;
      const int64_t out = level.strengths.leaving[v], in = level.strengths.reaching[v], is_in = community[v] == c;
      const double expected = static_cast<double>(out) * static_cast<double>(totals.reaching[c] - is_in * in) +
                              static_cast<double>(in) * static_cast<double>(totals.leaving[c] - is_in * out);
      return int64_t{ordered(static_cast<float>(static_cast<double>(slot.weight) - level.penalty * expected))} << 32 |
             (INT32_MAX - c);
    }
    SATEEN_ANYWHERE Vertex wish(Vertex v, Choice choice) const {
      return choice.best >> 32 > merit(v, {community[v], choice.weight_within}) >> 32
                 ? INT32_MAX - static_cast<Vertex>(choice.best)
                 : kNone;
    }
  };

  SATEEN_ANYWHERE static uint64_t home(Vertex community, uint64_t slots) {
    return static_cast<uint32_t>(community * 0x9e3779b1u) * slots >> 32;
  }

  void choose_by_vertices(Vertices batch, const Judge& judge) const {
    each_run(work_, batch.count, 2 * level_.links.usual_degree(),
             [=, wishes = wishes_.data](int64_t first, int64_t end) {
               const Edges& links = judge.level.links;
               std::vector<Slot> table;
               std::vector<uint64_t> used;
               for (int64_t i = first; i < end; ++i) {
                 if (i + 4 < end)
                   prefetch(links.address(batch[i + 4])), prefetch(links.weights + links.first(batch[i + 4]));
                 const Vertex v = batch[i];
                 const uint64_t slots = 4 * links.degree(v);
                 if (table.size() < slots) table.resize(slots);
                 for (int64_t e = links.first(v); e < links.end(v); ++e) {
                   if (!judge.counts(v, e)) continue;
                   const Vertex c = judge.community[links.targets[e]];
                   uint64_t place = home(c, slots);
                   while (table[place].community != c && table[place].community != kNone)
                     place = place + 1 < slots ? place + 1 : 0;
                   if (table[place].community == kNone) table[place].community = c, used.push_back(place);
                   table[place].weight += static_cast<int64_t>(links.weights[e]);
                 }
                 Choice choice;
                 for (const uint64_t place : used) {
                   const Slot slot = std::exchange(table[place], {});
                   if (slot.community == judge.community[v])
                     choice.weight_within = slot.weight;
                   else
                     choice.best = std::max(choice.best, judge.merit(v, slot));
                 }
                 wishes[v] = judge.wish(v, choice), used.clear();
               }
             });
  }

  void choose_by_edges(Vertices batch, const Judge& judge) const {
    const Edges links = level_.links;
    Slot* const table = slots_.data;
    Choice* const choices = choices_.data;
    const Fan fan(work_, links, batch);
    fan.each(work_, [=](Vertex v, int64_t e, int64_t) {
      if (!judge.counts(v, e)) return;
      const Vertex c = judge.community[links.targets[e]];
      const uint64_t slots = 2 * links.degree(v);
      for (uint64_t place = home(c, slots);; place = place + 1 < slots ? place + 1 : 0) {
        Slot& slot = table[2 * links.first(v) + place];
        if (const Vertex held = claim_if(&slot.community, kNone, c); held == kNone || held == c)
          return void(shared_add(&slot.weight, static_cast<int64_t>(links.weights[e])));
      }
    });
    fan.each(work_, [=](Vertex v, int64_t e, int64_t) {
      for (int64_t place = 2 * e; place < 2 * e + 2; ++place) {
        const Slot slot = table[place];
        table[place] = {};
        if (slot.community == judge.community[v])
          choices[v].weight_within = slot.weight;
        else if (slot.community != kNone)
          shared_raise(&choices[v].best, judge.merit(v, slot));
      }
    });
    each_row(work_, batch.count, [=, wishes = wishes_.data](int64_t i) {
      wishes[batch[i]] = judge.wish(batch[i], choices[batch[i]]), choices[batch[i]] = {};
    });
  }

  const Work& work_;
  const Level level_;
  Vertex* const community_;
  const Held<Slot> slots_;
  const Held<Choice> choices_;
  const Held<Vertex> wishes_;
  const Held<int64_t> held_totals_;
  const Strengths totals_;
};

/// Calls `use(batch)` for the batches of one pass over these vertices.
template <class Use>
void each_batch(const Work& work, Vertices among, uint64_t seed, const Use& use) {
  const auto [held_keys, keys] =
      made<uint64_t>(work, among.count, [=](int64_t i) { return random_bits(seed, among[i]) << 32 | among[i]; });
  // The order within a batch does not show, so only its members need be the same at each run.
  libs::primitives::sort_words(std::span(keys, among.count), 0, 64, work.context());
  const auto [held_order, order] =
      made<Vertex>(work, among.count, [=](int64_t i) { return static_cast<Vertex>(keys[i]); });
  const int64_t batches = std::min(among.count, kBatches);
  for (int64_t k = 0; k < batches; ++k)
    use(Vertices{order, among.count}.part(among.count * k / batches, among.count * (k + 1) / batches));
}

}  // namespace

void move_vertices(const Work& work, const Level& level, Vertex* community) {
  const int64_t count = level.links.vertices;
  const Chooser chooser(work, level, community);
  const Strengths totals = chooser.totals();
  Vertex* const wishes = chooser.wishes();
  const auto [held, is_stirred] = filled<int32_t>(work, count, 1);
  Queue stirred(work, count), moved(work, count);
  // A pass looks at the neighbours of those that have moved. Once none is left it looks at all again, a few times.
  for (int64_t pass = 0, sweeps_left = count < 1 << 12 ? 4 : 0, moves = 0; pass < kMostPasses; ++pass) {
    stirred.clear(), moved.clear();
    stirred.add_if(all_of(level.links), [=](Vertex v) { return is_stirred[v] && level.links.degree(v) > 0; });
    const Vertices among = stirred.take();
    if (among.count == 0) {
      if (std::exchange(moves, 0) == 0 || sweeps_left-- == 0) return;
      fill(work, is_stirred, count, 1);
      continue;
    }
    each_batch(work, among, random_bits(level.seed, pass), [&](Vertices batch) {
      chooser.choose(batch, nullptr);
      moved.add_if(batch, [=](Vertex v) {
        is_stirred[v] = 0;
        if (wishes[v] == kNone) return false;
        totals.add(community[v], level.strengths, v, -1), totals.add(wishes[v], level.strengths, v);
        return community[v] = wishes[v], true;
      });
      const Vertices movers = moved.take();
      moves += movers.count;
      each_edge(work, level.links, movers, [=](Vertex v, int64_t e) {
        if (const Vertex near = level.links.targets[e]; community[near] != community[v])
          shared_store(is_stirred + near, 1);
      });
    });
  }
}

Array refine(const Work& work, const Level& level, const Vertex* community) {
  const int64_t count = level.links.vertices;
  const auto [parts, part] = made<Vertex>(work, count, [](int64_t v) { return v; });
  const Chooser chooser(work, level, part);
  const Strengths totals = chooser.totals();
  Vertex* const wishes = chooser.wishes();
  const auto [held, is_alone] = filled<int32_t>(work, count, 1);
  Queue alone(work, count);
  each_batch(work, all_of(level.links), ~level.seed, [&](Vertices batch) {
    alone.add_if(batch, [=](Vertex v) { return is_alone[v]; });
    const Vertices free = alone.take();
    chooser.choose(free, community);
    // Nobody joins a vertex that is leaving. Of two that would join each other, the later does.
    each_row(work, free.count, [=](int64_t i) {
      const Vertex v = free[i], wish = wishes[v];
      if (wish == kNone || (wishes[wish] != kNone && (wishes[wish] != v || v < wish))) return;
      totals.add(v, level.strengths, v, -1), totals.add(wish, level.strengths, v);
      part[v] = wish, shared_store(is_alone + wish, 0);
    });
    each_row(work, free.count, [=](int64_t i) { wishes[free[i]] = kNone; });
  });
  return parts;
}

}  // namespace sateen::analytics::graph
