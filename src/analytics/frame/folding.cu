#include <bit>

#include "analytics/frame/folding.cuh"
#include "libs/array/reductions.h"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

int64_t copies_for(const libs::Device& device, int64_t rows, int64_t cells) {
  const int64_t size = std::max<int64_t>(cells, 16);
  if (device.host_may_compute) return rows >= 1 << 15 && size * device.processors <= rows ? device.processors : 1;
  // As many as a GPU's second cache holds with ease.
  return std::bit_floor(static_cast<uint64_t>(std::clamp<int64_t>(std::min<int64_t>(rows, 1 << 20) / size, 1, 4096)));
}

constexpr auto kCount = [](int64_t, auto cells) { cells.add(0, 1); };

}  // namespace

FoldingTable::FoldingTable(const Work& work, const Codes& codes, int width)
    : width(width), copies(copies_for(*work.context().device, codes.rows, codes.count() * width)) {
  // Each copy has cache lines of its own.
  size = copies == 1 ? codes.count() * width : libs::divide_up(codes.count() * width, 16) * 16;
  cells = zeros(work, copies * size, Type::kUint64);
}

Array FoldingTable::merged(Merge merge) const {
  if (copies == 1) return cells;
  const Array each = *view_as(cells, {copies, size});
  const array::Axes first{array::Dims{0}};
  return merge == Merge::kAdd ? accumulate(array::Reduction::kSum, each, first)
                              : extreme(array::Reduction::kMaximum, each, first);
}

FoldingTable first_places(const Work& work, const Codes& codes, const Array& starts) {
  FoldingTable table(work, codes, 1);
  if (table.copies > 1) table.fill_on_host(work, codes, kCount);
  each_row(work, codes.count(),
           [start = work.read<uint64_t>(starts), cells = work.write<uint64_t>(table.cells), copies = table.copies,
            size = table.size](int64_t code) {
             uint64_t next = start ? start[code] : 0;
             for (uint64_t* cell = cells + code; cell < cells + copies * size; cell += size) {
               const uint64_t count = *cell;
               *cell = next, next += count;
             }
           });
  return table;
}

Array first_rows(const Work& work, const Codes& codes) {
  if (codes.firsts.memory) return codes.firsts;
  const auto among_first = [&](int64_t rows) {
    Codes part = codes;
    part.rows = rows;
    const Array table = fold(work, part, 1, Merge::kRaise, [](int64_t i, auto cells) { cells.raise(0, ~i); });
    return integers(work, codes.count(), [cells = work.read<int64_t>(table)](int64_t code) { return ~cells[code]; });
  };
  // Where rows are in no order and all codes are in use, a few rows for each code show them all.
  if (const int64_t few = 20 * codes.count() + 1024; codes.count() > 0 && 4 * few < codes.rows) {
    Array firsts = among_first(few);
    if (fetch(extreme(array::Reduction::kMinimum, firsts, {})) >= 0) return firsts;
  }
  return among_first(codes.rows);
}

Array count_rows(const Work& work, const Codes& codes) {
  if (!codes.column.values.memory) return integers(work, 1, [rows = codes.rows](int64_t) { return rows; });
  return array::slice(reinterpreted(fold(work, codes, 1, Merge::kAdd, kCount), Type::kInt64), 0, 0, codes.count());
}

std::pair<uint64_t, uint64_t> key_range(const Work& work, const Column& column) {
  const Numbers numbers = numbers_of(work, column);
  if (!can_be_missing(column) && size_of(numbers.type) < 8 && column.size() > 1 << 15) {
    // Vectors make up for the second pass.
    const Array least = extreme(array::Reduction::kMinimum, column.values, {});
    const Array most = extreme(array::Reduction::kMaximum, column.values, {});
    return {fetch(least) ^ kTopBit, fetch(most) ^ kTopBit};
  }
  const auto [below, most] = with_plain<double, int64_t>(numbers, [&](auto keys) {
    return two_maxima(work, column.size(), [keys](int64_t i, auto cells) {
      if (keys.has(i)) cells.raise(0, ~keys.key(i)), cells.raise(1, keys.key(i));
    });
  });
  return {~below, most};
}

}  // namespace sateen::analytics::frame
