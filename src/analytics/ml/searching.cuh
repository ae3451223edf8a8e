// The two ways to show each query the points that may be near it.
//
// A visitor has `bound(query)`, beyond which no point interests it, and `visit(query, point, distance)`, which gives
// the new bound. Distances are not yet rooted. One thread at a time has a query.
#pragma once
#include <chrono>

#include "analytics/items.cuh"
#include "analytics/ml/neighbours.h"
#include "libs/array/products.h"

// So that every device finds the same distances.
#pragma clang fp contract(off)

namespace sateen::analytics::ml {

struct Metric {
  double power;
  int64_t dimensions;

  SATEEN_ANYWHERE double raised(double distance) const {
    return power == 2 ? distance * distance : power == 1 || power == HUGE_VAL ? distance : std::pow(distance, power);
  }
  SATEEN_ANYWHERE double rooted(double sum) const {
    return power == 2 ? std::sqrt(sum) : power == 1 || power == HUGE_VAL ? sum : std::pow(sum, 1 / power);
  }

  /// Of `gap(k)` in each dimension.
  template <class Gap>
  SATEEN_ANYWHERE double over(const Gap& gap) const {
    double sum = 0;
    if (power == 2)
      for (int64_t k = 0; k < dimensions; ++k) sum += gap(k) * gap(k);
    else
      for (int64_t k = 0; k < dimensions; ++k)
        sum = power == HUGE_VAL ? std::fmax(sum, std::fabs(gap(k))) : sum + raised(std::fabs(gap(k)));
    return sum;
  }
  SATEEN_ANYWHERE double between(const double* a, const double* b) const {
    return over([=](int64_t k) { return a[k] - b[k]; });
  }
  SATEEN_ANYWHERE double to_box(const double* a, const double* box) const {
    return over([=, this](int64_t k) {
      const double below = box[k] - a[k], above = a[k] - box[dimensions + k], gap = below > above ? below : above;
      return gap > 0 ? gap : 0;
    });
  }
};

/// Node 1 is the root, and node n has the children 2n and 2n + 1. Those of a level hold equal shares of the points.
struct Tree {
  Metric metric;
  const double *points, *boxes;
  const int64_t* numbers;
  int64_t count;
  int depth;

  SATEEN_ANYWHERE double to_node(const double* query, uint32_t node) const {
    return metric.to_box(query, boxes + 2 * metric.dimensions * node);
  }

  template <class Visitor>
  SATEEN_ANYWHERE void search(int64_t q, const double* query, const Visitor& visitor) const {
    uint32_t waiting[32] = {1};
    double gaps[32] = {0}, bound = visitor.bound(q);
    for (int top = 1; top > 0;) {
      uint32_t node = waiting[--top];
      double gap = gaps[top];
      while (gap <= bound && node >> depth == 0) {
        const double left = to_node(query, 2 * node), right = to_node(query, 2 * node + 1);
        const bool goes_right = right < left;
        waiting[top] = 2 * node + !goes_right, gaps[top] = goes_right ? left : right, top += gaps[top] <= bound;
        node = 2 * node + goes_right, gap = goes_right ? right : left;
      }
      if (gap > bound) continue;
      const int64_t leaf = node - (1u << depth);
      for (int64_t i = count * leaf >> depth, end = count * (leaf + 1) >> depth; i < end; ++i)
        if (const double distance = metric.between(query, points + i * metric.dimensions); distance <= bound)
          bound = visitor.visit(q, numbers ? numbers[i] : i, distance);
    }
  }
};

/// Products of floats give each distance less its greatest error. Only the points that pass are measured in full.
struct Sieve {
  Metric metric;
  const double *points, *queries;
  /// Each query's term of its distances.
  const double* squares;
  double scale;

  /// `tile[j * stride]` is for the point `first + j`.
  template <class Visitor>
  SATEEN_ANYWHERE void sift(int64_t q, const float* tile, int64_t stride, int64_t first, int64_t count,
                            const Visitor& visitor) const {
    double bound = visitor.bound(q);
    const auto limit_for = [&] {
      const double limit = bound * scale * scale - squares[q];
      return static_cast<float>(limit + std::fabs(limit) * 0x1p-22 + 1e-35);
    };
    float limit = limit_for();
    constexpr int kRun = 16;
    for (int64_t run = 0; run < count && bound >= 0; run += kRun) {
      if (run + kRun <= count) {
        int passes = 0;
#pragma unroll
        for (int j = 0; j < kRun; ++j) passes |= !(tile[(run + j) * stride] > limit);
        if (!passes) continue;
      }
      for (int64_t j = run; j < run + kRun && j < count; ++j) {
        if (tile[j * stride] > limit) continue;
        const double distance =
            metric.between(queries + q * metric.dimensions, points + (first + j) * metric.dimensions);
        if (distance <= bound) bound = visitor.visit(q, first + j, distance), limit = limit_for();
      }
    }
  }
};

/// What rounding can take off or add to a sum of squares of so many floats, as a share.
SATEEN_ANYWHERE double slack(int64_t dimensions) { return static_cast<double>(dimensions + 8) * 0x1p-22; }

template <class Visitor>
void Points::search(const Array& queries, const Array& order, const Visitor& visitor) const {
  const Work work(given_.device());
  const Metric metric{power_, given_.shape[1]};
  const int64_t count = given_.shape[0], rows = queries.shape[0];
  const double* const query = work.read<double>(queries);
  if (!floats_.memory) {
    const Tree tree{metric, work.read<double>(sorted_), work.read<double>(boxes_), work.read<int64_t>(numbers_), count,
                    depth_};
    // Nothing interrupts a batch, and a query may cost a few leaves or all the points. So the host times its batches.
    const int64_t least = host_computes(work) ? work.context().device->processors : 1 << 22,
                  most = host_computes(work) ? least << 13 : least;
    for (int64_t first = 0, at_once = least; first < rows;) {
      const auto start = std::chrono::steady_clock::now();
      each_row(
          work, std::min(at_once, rows - first),
          [=, turn = work.read<int64_t>(order)](int64_t i) {
            const int64_t q = turn ? turn[first + i] : first + i;
            tree.search(q, query + q * metric.dimensions, visitor);
          },
          std::max<int64_t>(count, 256));
      work.stream()->note_work(), work.stream()->wait(), allow_interruption();
      const bool was_quick = std::chrono::steady_clock::now() - start < std::chrono::milliseconds(100);
      first += at_once, at_once = std::clamp(was_quick ? 4 * at_once : at_once / 2, least, most);
    }
    return;
  }
  // A GPU's neighbouring threads have neighbouring queries, and the host's thread has a row of the tile to itself.
  const bool by_rows = host_computes(work);
  const int64_t height = by_rows ? 256 * work.context().device->processors : 1 << 16,
                width = by_rows ? 2048 : std::max<int64_t>((1 << 27) / std::min(rows + 1, height), 2048);
  const auto [held, squares] = made<double>(
      work, rows,
      [=, centre = work.read<double>(centre_), scale = scale_](int64_t q) {
        return metric.between(query + q * metric.dimensions, centre) * scale * scale * (1 - slack(metric.dimensions));
      },
      metric.dimensions);
  const Sieve sieve{metric, work.read<double>(given_), query, squares, scale_};
  for (int64_t top = 0; top < rows; top += height) {
    const int64_t tall = std::min(height, rows - top);
    const Array some = for_sifting(slice(queries, 0, top, tall), false);
    for (int64_t first = 0; first < count; first += width) {
      const int64_t wide = std::min(width, count - first);
      const Array others = slice(floats_, 0, first, wide),
                  products = by_rows ? matmul(some, transposed(others)) : matmul(others, transposed(some));
      const float* const tile = work.read<float>(products);
      if (by_rows)
        each_row_on_host(
            work, tall, [=](int64_t i) { sieve.sift(top + i, tile + i * wide, 1, first, wide, visitor); }, wide);
      else
        libs::for_each(tall, work.context(),
                       [=](int64_t i) { sieve.sift(top + i, tile + i, tall, first, wide, visitor); });
    }
    work.stream()->wait(), allow_interruption();
  }
}

}  // namespace sateen::analytics::ml
