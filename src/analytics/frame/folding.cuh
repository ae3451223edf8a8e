// One pass over the rows, into a table that has a few integers for each code.
#pragma once
#include "analytics/frame/codes.cuh"

namespace sateen::analytics::frame {

/// The integers of one code, which many threads may be changing at once.
template <bool kAreShared>
struct Cells {
  uint64_t* at;

  SATEEN_ANYWHERE void add(int k, uint64_t amount) const {
#ifdef __CUDA_ARCH__
    if constexpr (kAreShared)
      return amount == 0 ? void() : void(atomicAdd(reinterpret_cast<unsigned long long*>(at + k), amount));
#endif
    at[k] += amount;
  }
  SATEEN_ANYWHERE void raise(int k, uint64_t value) const {
    if constexpr (kAreShared) return void(shared_raise(at + k, value));
    at[k] = at[k] < value ? value : at[k];
  }
};

enum class Merge { kAdd, kRaise };

/// It starts as zeros. Copies of it keep threads off each other's cells.
struct FoldingTable {
  FoldingTable(const Work& work, const Codes& codes, int width);

  /// The cells of each code, one code after another. There may be more after them.
  Array merged(Merge merge) const;

  /// The rows are cut into a run for each copy, and each code's rows in a run are taken in order.
  template <class Step>
  void fill_on_host(const Work& work, const Codes& codes, const Step& step) const {
    // Workers with no copies of their own each take some of the codes, and look at every row.
    const int64_t shares = copies > 1 || codes.rows < 1 << 15 ? 1 : work.context().device->processors;
    const auto fill = [=, reader = codes.read(work), all = work.write<uint64_t>(cells), rows = codes.rows,
                       count = codes.count(), copies = copies, size = size, width = width](int64_t part) {
      const int64_t copy = part / shares, share = part % shares;
      fill_run(reader, step, rows * copy / copies, rows * (copy + 1) / copies, count * share / shares,
               count * (share + 1) / shares, all + copy * size, width, shares == 1 && size <= kCachedCells);
    };
    on_host(work, copies * shares, fill);
  }

  int width;
  /// `size` counts the cells of one copy.
  int64_t copies, size;
  Array cells;

 private:
  static constexpr int64_t kCachedCells = 1 << 16;

  /// The rows from `first` up to `end` whose codes are from `low` up to `high`.
  template <class Step>
  static void fill_run(const Codes::Reader& reader, Step step, int64_t first, int64_t end, int64_t low, int64_t high,
                       uint64_t* cells, int64_t width, bool is_whole_and_cached) {
    int64_t codes[kTile + kLookAhead] = {};
    int places[kTile];
    for (; first < end; first += kTile) {
      const int length = std::min<int64_t>(kTile, end - first);
      reader.decode(first, length, codes);
      if (is_whole_and_cached) {
        for (int k = 0; k < length; ++k)
          if (codes[k] >= 0) step(first + k, Cells<false>{cells + codes[k] * width});
        continue;
      }
      int kept = 0;
      for (int k = 0; k < length; ++k) {
        const int64_t code = codes[kept] = codes[k];
        places[kept] = k, kept += static_cast<uint64_t>(code - low) < static_cast<uint64_t>(high - low);
      }
      for (int k = 0; k < kept; ++k) {
        prefetch(cells + codes[k + kLookAhead] * width);
        step(first + places[k], Cells<false>{cells + codes[k] * width});
      }
    }
  }
};

/// Calls `step(i, cells)` for each row that has a code, with the `width` cells of that code. Only sums and maxima of
/// integers are made, so the order of the rows cannot show.
template <class Step>
Array fold(const Work& work, const Codes& codes, int width, Merge merge, const Step& step) {
  const FoldingTable table(work, codes, width);
  if (work.context().device->host_may_compute) {
    table.fill_on_host(work, codes, step);
  } else {
    libs::for_each(codes.rows, work.context(),
                   [step, width, reader = codes.read(work), cells = work.write<uint64_t>(table.cells),
                    last = table.copies - 1, size = table.size](int64_t i) {
                     if (const int64_t code = reader[i]; code >= 0)
                       step(i, Cells<true>{cells + (i & last) * size + code * width});
                   });
  }
  return table.merged(merge);
}

/// What `fold` made, with the cells of the codes that `order` lists.
struct Results {
  Array table;
  struct Reader {
    const uint64_t* cells;
    const int64_t* order;
    int width;
    SATEEN_ANYWHERE const uint64_t* operator[](int64_t group) const { return cells + order[group] * width; }
  } reader;

  template <class Step>
  Results(const Work& work, const Codes& codes, const Array& order, int width, Merge merge, const Step& step)
      : table(fold(work, codes, width, merge, step)),
        reader{work.read<uint64_t>(table), work.read<int64_t>(order), width} {}

  Array first_cells(const Work& work, int64_t count, uint64_t flip = 0) const {
    return integers(work, count, [flip, cells = reader](int64_t group) { return cells[group][0] ^ flip; });
  }
};

/// The greatest of each of two numbers that `step(i, cells)` raises, over all the rows. It waits for them.
template <class Step>
std::array<uint64_t, 2> two_maxima(const Work& work, int64_t rows, const Step& step) {
  // A GPU's thread takes rows that are far apart, so that its neighbours take those between.
  constexpr int64_t kRowsEach = 32;
  const bool is_host = work.context().device->host_may_compute;
  const int64_t takers = is_host ? parts_of(work, rows).count : libs::divide_up(rows, kRowsEach);
  const Array held = zeros(work, 2, Type::kUint64);
  const auto take = [step, greatest = work.write<uint64_t>(held)](int64_t first, int64_t end, int64_t stride) {
    uint64_t own[2] = {};
    for (int64_t i = first; i < end; i += stride) step(i, Cells<false>{own});
    shared_raise(greatest, own[0]), shared_raise(greatest + 1, own[1]);
  };
  if (is_host)
    on_host(work, takers, [=](int64_t part) { take(rows * part / takers, rows * (part + 1) / takers, 1); });
  else
    libs::for_each(takers, work.context(), [=](int64_t thread) { take(thread, rows, takers); });
  std::array<uint64_t, 2> maxima;
  download(held, maxima.data());
  return maxima;
}

/// Counts each code's rows before any is dealt a place, and so gives the same places as one pass in order would.
FoldingTable first_places(const Work& work, const Codes& codes, const Array& starts);

/// On the host alone. Calls `visit(i, place)` for each row that has a code. A code's rows get the places from its start
/// on, in order. With no starts, those are 0.
template <class Visit>
void deal_places(const Work& work, const Codes& codes, const Array& starts, const Visit& visit) {
  first_places(work, codes, starts).fill_on_host(work, codes, [visit](int64_t i, Cells<false> next) {
    visit(i, (*next.at)++);
  });
}

/// For each code, the first row that has it, or -1.
Array first_rows(const Work& work, const Codes& codes);
Array count_rows(const Work& work, const Codes& codes);

/// Of the keys of the numbers that are not missing. With none, the least is the greater.
std::pair<uint64_t, uint64_t> key_range(const Work& work, const Column& column);

}  // namespace sateen::analytics::frame
