#include "analytics/ml/passes.h"

#include "analytics/items.cuh"
#include "analytics/sharing.cuh"
#include "libs/array/products.h"
#include "libs/array/reductions.h"

namespace sateen::analytics::ml {
namespace {

using libs::array::Dims, libs::array::Reduction;

template <class Use>
auto with_elements(const Work& work, const Array& x, const Use& use) {
  if (x.rank() != 2) fail(Cause::kValue, "the data must be a matrix");
  return x.type == Type::kFloat32 ? use(elements_of<float>(work, x, "the data"))
                                  : use(elements_of<double>(work, x, "the data"));
}

const double* weights_in(const Work& work, const std::optional<Array>& weights, const Array& x) {
  return weights ? elements_of<double>(work, *weights, "the weights", x.shape[0]) : nullptr;
}

/// Calls `body(row, column, part)` for each element. A part's column has one thread, which takes its rows in order.
template <class Body>
void each_element(const Work& work, int64_t rows, int64_t columns, int64_t parts, const Body& body) {
  if (!host_computes(work))
    return libs::for_each(parts * columns, work.context(), [=](int64_t item) {
      for (int64_t part = item / columns, i = part; i < rows; i += parts) body(i, item % columns, part);
    });
  on_host(work, parts, [=](int64_t part) {
    const Body own = body;
    for (int64_t i = rows * part / parts; i < rows * (part + 1) / parts; ++i)
#pragma clang loop vectorize(assume_safety)
      for (int64_t k = 0, end = columns; k < end; ++k) own(i, k, part);
  });
}

int64_t parts_for(const Work& work, int64_t rows, int64_t columns) {
  return std::min(host_computes(work) ? parts_of(work, rows, columns).count : (1 << 19) / columns + 1,
                  std::max<int64_t>(rows, 1));
}

}  // namespace

Array column_moments(const Array& x, const std::optional<Array>& weights) {
  const Work work(x.device());
  return with_elements(work, x, [&](const auto* data) {
    const int64_t rows = x.shape[0], columns = x.shape[1], parts = parts_for(work, rows, columns),
                  stride = 3 * columns + 16;
    const double* const weight = weights_in(work, weights, x);
    const auto [result, moments] = filled<double>(work, 3 * columns, 0);
    // The second pass is about the first's mean, and mends it.
    for (int pass = 0; pass < 2; ++pass) {
      const auto [held, partial] = filled<double>(work, parts * stride, 0);
      const auto sum_with = [&](const auto& weight_of) {
        each_element(work, rows, columns, parts, [=](int64_t i, int64_t k, int64_t part) {
          const double gap = data[i * columns + k] - moments[columns + k], mass = gap == gap ? weight_of(i) : 0,
                       own = gap == gap ? gap : 0;
          double* const to = partial + part * stride + k;
          to[0] += mass, to[columns] += mass * own, to[2 * columns] += mass * own * own;
        });
      };
      weight ? sum_with([=](int64_t i) { return weight[i]; }) : sum_with([](int64_t) { return 1.0; });
      const Array sums = accumulate(Reduction::kSum, reshape(held, {parts, stride}), {Dims{0}});
      each_row(work, columns, [=, sum = work.read<double>(sums)](int64_t k) {
        const double shift = sum[k] != 0 ? sum[columns + k] / sum[k] : 0,
                     squares = sum[2 * columns + k] - shift * sum[columns + k];
        moments[k] = sum[k], moments[columns + k] += shift, moments[2 * columns + k] = squares < 0 ? 0 : squares;
      });
    }
    return reshape(result, {3, columns});
  });
}

Array standardised(const Array& x, const Array& centres, const Array& factors, const std::optional<Array>& weights,
                   Type type) {
  const Work work(x.device());
  const Array result = work.make(x.shape, type == Type::kFloat32 ? type : Type::kFloat64);
  with_elements(work, x, [&](const auto* data) {
    const int64_t rows = x.shape[0], columns = x.shape[1];
    const double *const centre = elements_of<double>(work, centres, "the centres", columns),
                        *const factor = elements_of<double>(work, factors, "the factors", columns),
                        *const weight = weights_in(work, weights, x);
    const auto [held, root] = made<double>(work, rows, [=](int64_t i) { return weight ? std::sqrt(weight[i]) : 1; });
    const auto write = [&](auto* to) {
      each_element(work, rows, columns, parts_for(work, rows, columns), [=](int64_t i, int64_t k, int64_t) {
        to[i * columns + k] = (data[i * columns + k] - centre[k]) * factor[k] * root[i];
      });
    };
    type == Type::kFloat32 ? write(work.write<float>(result)) : write(work.write<double>(result));
  });
  return result;
}

Array nearest_centres(const Array& x, const Array& centres) {
  const Work work(x.device());
  return with_elements(work, x, [&]<class T>(const T*) {
    const int64_t rows = x.shape[0], count = centres.shape[0];
    elements_of<T>(work, centres, "the centres", count * x.shape[1]);
    const Array held_squares = sum_of_squares(centres, {Dims{1}});
    const T* const square = work.read<T>(held_squares);
    const auto [labels, label] = unset<int32_t>(work, rows);
    const int64_t at_once =
        std::max<int64_t>((host_computes(work) ? work.context().device->processors << 17 : 1 << 26) / count, 1024);
    for (int64_t first = 0; first < rows; first += at_once) {
      const int64_t length = std::min(at_once, rows - first);
      const Array products = matmul(centres, transposed(slice(x, 0, first, length)));
      // The host takes a run of rows at once, as vectors.
      const auto choose = [&]<int kRun>() {
        each_row(
            work, libs::divide_up(length, kRun),
            [=, tile = work.read<T>(products)](int64_t run) {
              const int size = length - run * kRun < kRun ? length - run * kRun : kRun;
              T least[kRun], best[kRun] = {};
              for (int j = 0; j < kRun; ++j) least[j] = HUGE_VALF;
              for (int64_t c = 0; c < count; ++c)
                for (int j = 0; j < size; ++j) {
                  const T own = square[c] / 2 - tile[c * length + run * kRun + j];
                  best[j] = own < least[j] ? static_cast<T>(c) : best[j], least[j] = own < least[j] ? own : least[j];
                }
              for (int j = 0; j < size; ++j) label[first + run * kRun + j] = static_cast<int32_t>(best[j]);
            },
            kRun * count);
      };
      host_computes(work) ? choose.template operator()<256>() : choose.template operator()<1>();
    }
    return labels;
  });
}

Array squares_to_centres(const Array& x, const Array& centres, const Array& labels) {
  const Work work(x.device());
  return with_elements(work, x, [&]<class T>(const T* data) {
    const int64_t columns = x.shape[1];
    const T* const centre = elements_of<T>(work, centres, "the centres", centres.shape[0] * columns);
    return made<double>(
               work, x.shape[0],
               [=, label = elements_of<int32_t>(work, labels, "the labels", x.shape[0])](int64_t i) {
                 double sum = 0;
                 for (int64_t k = 0; k < columns; ++k) {
                   const double gap = data[i * columns + k] - centre[label[i] * columns + k];
                   sum += gap * gap;
                 }
                 return sum;
               },
               columns)
        .array;
  });
}

int64_t move_rows(const Array& x, const std::optional<Array>& weights, const Array& from, const Array& to,
                  const Array& factors, const Array& sums) {
  const Work work(x.device());
  return with_elements(work, x, [&](const auto* data) {
    const int64_t rows = x.shape[0], columns = x.shape[1], width = columns + 1, size = sums.shape[0] * width,
                  stride = size + 8;
    const int32_t *const old = elements_of<int32_t>(work, from, "the labels", rows), *const label =
                                                                                         elements_of<int32_t>(
                                                                                             work, to, "the labels",
                                                                                             rows);
    const double *const weight = weights_in(work, weights, x), *const factor = elements_of<double>(
                                                                   work, factors, "the factors", width);
    elements_of<int64_t>(work, sums, "the sums", size);
    const int64_t copies = host_computes(work)
                               ? std::min<int64_t>(parts_of(work, rows).count, work.context().device->processors)
                               : std::clamp<int64_t>((1 << 20) / size, 1, 128);
    const auto [held, tables] = filled<int64_t>(work, copies * stride, 0);
    const auto move = [=](int64_t i, int64_t k, int64_t* table, const auto& add) {
      const double own = (k < columns ? data[i * columns + k] : 1) * (weight ? weight[i] : 1) * factor[k];
      const auto term = static_cast<int64_t>(own + std::copysign(0.5, own));
      add(table + label[i] * width + k, term);
      if (old[i] >= 0) add(table + old[i] * width + k, -term);
      if (k == columns) add(table + size, 1);
    };
    if (host_computes(work))
      on_host(work, copies, [=](int64_t part) {
        for (int64_t i = rows * part / copies; i < rows * (part + 1) / copies; ++i)
          for (int64_t k = 0; old[i] != label[i] && k < width; ++k)
            move(i, k, tables + part * stride, [](int64_t* sum, int64_t term) { *sum += term; });
      });
    else
      libs::for_each(rows * 8, work.context(), [=](int64_t thread) {
        for (int64_t i = thread / 8, k = thread % 8; old[i] != label[i] && k < width; k += 8)
          move(i, k, tables + i % copies * stride, [](int64_t* sum, int64_t term) { shared_add(sum, term); });
      });
    each_row(
        work, size + 1,
        [=, total = work.write<int64_t>(sums)](int64_t place) {
          for (int64_t copy = 1; copy < copies; ++copy) tables[place] += tables[copy * stride + place];
          if (place < size) total[place] += tables[place];
        },
        copies);
    return peek(work, tables + size);
  });
}

}  // namespace sateen::analytics::ml
