#include "analytics/disjoint_sets.cuh"
#include "analytics/ml/searching.cuh"
#include "libs/array/indexing.h"
#include "libs/array/reductions.h"

namespace sateen::analytics::ml {
namespace {

constexpr int64_t kLeafPoints = 12;

/// Each query has a heap, with its worst at the top.
struct Nearest {
  double* distances;
  int64_t* numbers;
  int64_t count;

  SATEEN_ANYWHERE double bound(int64_t q) const { return distances[q * count]; }
  SATEEN_ANYWHERE double visit(int64_t q, int64_t point, double distance) const {
    if (is_worse(q * count, distance, point)) sink(q * count, count, distance, point);
    return bound(q);
  }

  SATEEN_ANYWHERE bool is_worse(int64_t place, double distance, int64_t point) const {
    return distances[place] > distance || (distances[place] == distance && numbers[place] > point);
  }
  /// In place of the top.
  SATEEN_ANYWHERE void sink(int64_t top, int64_t size, double distance, int64_t point) const {
    int64_t at = 0;
    for (int64_t child = 1; child < size; at = child, child = 2 * at + 1) {
      child += child + 1 < size && is_worse(top + child + 1, distances[top + child], numbers[top + child]);
      if (!is_worse(top + child, distance, point)) break;
      distances[top + at] = distances[top + child], numbers[top + at] = numbers[top + child];
    }
    distances[top + at] = distance, numbers[top + at] = point;
  }
};

/// What is done with the points within a radius. One type serves for all, since each is compiled several times.
struct Within {
  enum class Task { kList, kWeigh, kJoin, kAttach } task;
  double reach;
  // To list: how many each query has so far, and where they go if anywhere.
  int64_t *ends, *numbers;
  double* distances;
  // To cluster.
  double* masses;
  const double* weights;
  double least_weight, enough;
  DisjointSets sets;

  SATEEN_ANYWHERE bool is_core(int64_t point) const { return masses[point] >= least_weight; }
  SATEEN_ANYWHERE double bound(int64_t q) const {
    return task == Task::kList || (task == Task::kWeigh ? masses[q] < enough : is_core(q) == (task == Task::kJoin))
               ? reach
               : -1;
  }
  SATEEN_ANYWHERE double visit(int64_t q, int64_t point, double distance) const {
    if (task == Task::kWeigh) return masses[q] += weights ? weights[point] : 1, bound(q);
    if (task == Task::kList) {
      if (numbers) numbers[ends[q]] = point, distances[ends[q]] = distance;
      ++ends[q];
    } else if (task == Task::kJoin) {
      if (point < q && shared_load(sets.parents + point) != shared_load(sets.parents + q) && is_core(point))
        sets.join(q, point);
    } else if (is_core(point)) {
      const int64_t root = sets.root(point);
      ends[q] = root < ends[q] ? root : ends[q];
    }
    return reach;
  }
};

void require_matrix(const Work& work, const Array& x, int64_t columns) {
  elements_of<double>(work, x, "the points");
  if (x.rank() != 2 || x.shape[1] < 1 || (columns >= 0 && x.shape[1] != columns))
    fail(Cause::kValue, "the points must be a matrix, with the same columns");
}

}  // namespace

Points::Points(const Array& points, double power, bool builds_tree) : given_(points), power_(power), sorted_(points) {
  const Work work(points.device());
  require_matrix(work, points, -1);
  if (points.shape[0] < 1 || points.shape[0] >= INT32_MAX || !(power > 0))
    fail(Cause::kValue, "a search takes from 1 to 2147483646 points, and a positive power");
  if (builds_tree) {
    build_tree();
  } else if (power == 2) {
    centre_ = libs::array::mean(points, {libs::array::Dims{0}});
    const Array squares =
        reals(work, points.shape[0],
              [metric = Metric{2, points.shape[1]}, x = work.read<double>(points), centre = work.read<double>(centre_)](
                  int64_t i) { return metric.between(x + i * metric.dimensions, centre); });
    const double most = item_of(extreme(libs::array::Reduction::kMaximum, squares, {})).real;
    scale_ = most > 1e-300 && most < 1e300 ? 1 / std::sqrt(most) : 1;
    floats_ = for_sifting(points, true);
  }
}

/// A point is (-2x, its square), and a query (x, 1), so that a product lacks only the query's square.
Array Points::for_sifting(const Array& x, bool are_points) const {
  const Work work(x.device());
  const int64_t dimensions = x.shape[1];
  const Array result = work.make({x.shape[0], dimensions + 1}, Type::kFloat32);
  each_row(
      work, x.shape[0],
      [=, from = work.read<double>(x), to = work.write<float>(result), centre = work.read<double>(centre_),
       scale = scale_](int64_t i) {
        double square = 0;
        for (int64_t k = 0; k < dimensions; ++k) {
          const double own = (from[i * dimensions + k] - centre[k]) * scale;
          to[i * (dimensions + 1) + k] = static_cast<float>(are_points ? -2 * own : own), square += own * own;
        }
        to[i * (dimensions + 1) + dimensions] = are_points ? static_cast<float>(square * (1 - slack(dimensions))) : 1;
      },
      dimensions);
  return result;
}

/// Each level sorts a node's points along the side on which a few of them spread most.
void Points::build_tree() {
  const Work work(given_.device());
  const int64_t count = given_.shape[0], dimensions = given_.shape[1];
  while (count >> (depth_ + 1) >= kLeafPoints) ++depth_;
  numbers_ = counting(work, count);
  int64_t* const number = work.write<int64_t>(numbers_);
  const double* const x = work.read<double>(given_);
  const auto [held_keys, keys] = unset<uint64_t>(work, count);
  for (int level = 0; level < depth_; ++level) {
    const auto [held_sides, side] = made<int32_t>(
        work, int64_t{1} << level,
        [=](int64_t node) {
          const int64_t first = count * node >> level, size = (count * (node + 1) >> level) - first;
          int32_t widest = 0;
          double width = 0;
          for (int32_t k = 0; k < dimensions; ++k) {
            double low = HUGE_VAL, high = -HUGE_VAL;
            for (int64_t i = 0; i < size; i += size / 32 + 1) {
              const double own = x[number[first + i] * dimensions + k];
              low = own < low ? own : low, high = own > high ? own : high;
            }
            if (high - low > width) width = high - low, widest = k;
          }
          return widest;
        },
        32 * dimensions);
    if (host_computes(work)) {
      each_row_on_host(
          work, int64_t{1} << level,
          [=](int64_t node) {
            const int64_t first = count * node >> level, middle = count * (2 * node + 1) >> (level + 1),
                          end = count * (node + 1) >> level;
            const double origin = x[number[first] * dimensions + side[node]];
            for (int64_t i = first; i < end; ++i)
              keys[i] = static_cast<uint64_t>(
                            ordered(static_cast<float>(x[number[i] * dimensions + side[node]] - origin)) ^ INT32_MIN)
                            << 32 |
                        number[i];
            std::nth_element(keys + first, keys + middle, keys + end);
            for (int64_t i = first; i < end; ++i) number[i] = static_cast<uint32_t>(keys[i]);
          },
          count >> level);
      continue;
    }
    each_row(work, count, [=](int64_t i) {
      const int64_t node = (((i + 1) << level) - 1) / count;
      const double own =
          x[number[i] * dimensions + side[node]] - x[number[count * node >> level] * dimensions + side[node]];
      keys[i] = node << 32 | static_cast<uint32_t>(ordered(static_cast<float>(own)) ^ INT32_MIN);
    });
    libs::primitives::sort_pairs({keys, static_cast<size_t>(count)}, number, 32 + level, work.context());
  }
  sorted_ = libs::array::dense(libs::array::get(given_, {numbers_}));
  const auto [held_boxes, boxes] = unset<double>(work, (int64_t{4} << depth_) * dimensions);
  boxes_ = held_boxes;
  for (int level = depth_; level >= 0; --level)
    each_row(
        work, dimensions << level,
        [=, depth = depth_, point = work.read<double>(sorted_)](int64_t item) {
          const int64_t place = item / dimensions, k = item % dimensions, node = (int64_t{1} << level) + place;
          double low = HUGE_VAL, high = -HUGE_VAL;
          const auto take = [&](double least, double most) {
            low = least < low ? least : low, high = most > high ? most : high;
          };
          for (int64_t i = count * place >> level; level == depth && i < count * (place + 1) >> level; ++i)
            take(point[i * dimensions + k], point[i * dimensions + k]);
          for (int64_t child = 2 * node; level < depth && child < 2 * node + 2; ++child)
            take(boxes[2 * child * dimensions + k], boxes[(2 * child + 1) * dimensions + k]);
          boxes[2 * node * dimensions + k] = low, boxes[(2 * node + 1) * dimensions + k] = high;
        },
        kLeafPoints);
}

/// Queries that begin in the same leaves go together, and then read the same memory.
Array Points::order_for(const Array& queries) const {
  const Work work(given_.device());
  require_matrix(work, queries, given_.shape[1]);
  if (queries.data == given_.data && queries.shape == given_.shape) return numbers_;
  const int64_t rows = queries.shape[0];
  if (depth_ < 8 || rows < 1 << 12) return {};
  const Tree tree{{2, given_.shape[1]}, nullptr, work.read<double>(boxes_)};
  const auto [held, leaves] = made<uint64_t>(
      work, rows,
      [=, x = work.read<double>(queries), depth = depth_ - 2](int64_t q) {
        const double* const query = x + q * tree.metric.dimensions;
        uint32_t node = 1;
        while (node >> depth == 0)
          node = 2 * node + (tree.to_node(query, 2 * node + 1) < tree.to_node(query, 2 * node));
        return node;
      },
      32);
  Array order = counting(work, rows);
  libs::primitives::sort_pairs({leaves, static_cast<size_t>(rows)}, work.write<int64_t>(order), depth_, work.context());
  return order;
}

std::pair<Array, Array> Points::nearest(const Array& queries, int64_t count) const {
  const Work work(given_.device());
  const Array order = order_for(queries);
  if (count < 1 || count > given_.shape[0]) fail(Cause::kValue, "{} points have no {} nearest", given_.shape[0], count);
  const int64_t rows = queries.shape[0];
  const Held<double> distances = filled<double>(work, rows * count, HUGE_VAL);
  const Held<int64_t> numbers = filled<int64_t>(work, rows * count, INT64_MAX);
  const Nearest heaps{distances.data, numbers.data, count};
  search(queries, order, heaps);
  each_row(
      work, rows,
      [=, metric = Metric{power_}](int64_t q) {
        for (int64_t top = q * count, last = top + count - 1; last >= top; --last) {
          const double distance = heaps.distances[top];
          const int64_t point = heaps.numbers[top];
          heaps.sink(top, last - top, heaps.distances[last], heaps.numbers[last]);
          heaps.distances[last] = metric.rooted(distance), heaps.numbers[last] = point;
        }
      },
      4 * count);
  return {reshape(distances.array, {rows, count}), reshape(numbers.array, {rows, count})};
}

std::tuple<Array, Array, Array> Points::within(const Array& queries, double radius) const {
  const Work work(given_.device());
  const Array order = order_for(queries);
  const int64_t rows = queries.shape[0];
  const Metric metric{power_};
  const auto [held_ends, ends] = filled<int64_t>(work, rows, 0);
  search(queries, order, Within{Within::Task::kList, metric.raised(radius), ends});
  const Array starts = starts_of(work, rows, [=](int64_t q) { return ends[q]; });
  each_row(work, rows, [=, start = work.read<int64_t>(starts)](int64_t q) { ends[q] = start[q]; });
  const int64_t count = fetch(starts, rows);
  const auto [held_distances, distances] = unset<double>(work, count);
  const Held<int64_t> numbers = unset<int64_t>(work, count);
  search(queries, order, Within{Within::Task::kList, metric.raised(radius), ends, numbers.data, distances});
  each_row(work, count, [=](int64_t i) { distances[i] = metric.rooted(distances[i]); });
  return {starts, held_distances, numbers.array};
}

std::pair<Array, Array> Points::clusters(double radius, double least_weight,
                                         const std::optional<Array>& weights) const {
  const Work work(given_.device());
  const int64_t count = given_.shape[0];
  const Held<double> masses = filled<double>(work, count, 0);
  const Held<int32_t> parents = made<int32_t>(work, count, [](int64_t i) { return i; });
  const auto [labels, label] = filled<int64_t>(work, count, INT64_MAX);
  // A count can stop once it is enough, but weights may be negative.
  Within within{Within::Task::kWeigh,
                Metric{power_}.raised(radius),
                label,
                nullptr,
                nullptr,
                masses.data,
                weights ? elements_of<double>(work, *weights, "the weights", count) : nullptr,
                least_weight,
                weights ? HUGE_VAL : least_weight,
                {parents.data}};
  for (const auto task : {Within::Task::kWeigh, Within::Task::kJoin, Within::Task::kAttach})
    within.task = task, search(given_, numbers_, within);
  const Array places =
      starts_of(work, count, [=](int64_t i) { return within.is_core(i) && within.sets.parents[i] == i; });
  each_row(work, count, [=, place = work.read<int64_t>(places)](int64_t i) {
    label[i] = within.is_core(i) ? place[within.sets.root(i)] : label[i] == INT64_MAX ? -1 : place[label[i]];
  });
  return {labels, flags(work, count, [=](int64_t i) { return within.is_core(i); })};
}

}  // namespace sateen::analytics::ml
