// Codes: small integers that are equal where keys are. Grouping, joining and sorting strings all start from them.
#pragma once
#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame {

/// Integers in a narrow range are their own codes, so making those takes no pass over them.
struct Codes {
  /// With no memory, every row has code 0.
  Column column;
  int64_t rows = 0;
  /// A number's code is its distance from `least`, if that is below `range`.
  uint64_t least = 0, range = 1;
  /// The code of a null is `range`. Otherwise it has none.
  bool counts_nulls = false;
  /// Codes ascend as keys do, with nulls last.
  bool are_ordered = true;

  /// Not every code need be in use.
  int64_t count() const { return range + counts_nulls; }

  struct Reader {
    Numbers numbers;
    uint64_t least, range;
    int64_t of_null;

    /// It is -1 for a row with none.
    SATEEN_ANYWHERE int64_t operator[](int64_t i) const {
      if (!numbers.data) return 0;
      if (!numbers.validity[i]) return of_null;
      const uint64_t code = numbers.integer(i) - least;
      return code < range ? code : -1;
    }
  };
  Reader read(const Work& work) const {
    return {numbers_of(work, column), least, range, counts_nulls ? count() - 1 : -1};
  }
};

/// Codes for some keys, and the same codes for those of another table, where a key that the first lacks has none.
struct Coding {
  Codes own, other;
};

/// There may be no others. Otherwise they have the keys' types. There are about as many codes as rows at most.
Coding encode(const Work& work, const Columns& keys, const Columns& others, bool counts_nulls);

/// The integers of a group's row of a table, which many threads may be changing at once.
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
#ifdef __CUDA_ARCH__
    if constexpr (kAreShared)
      return shared_load(at + k) >= value ? void()
                                          : void(atomicMax(reinterpret_cast<unsigned long long*>(at + k), value));
#endif
    at[k] = at[k] < value ? value : at[k];
  }
};

enum class Merge { kAdd, kRaise };

/// Copies of a table keep threads off each other's cells.
int64_t copies_for(const Work& work, const Codes& codes, int width);
Array merged(const Array& copies, int64_t count, Merge merge);

/// Calls `step(i, cells)` for each row that has a code, with the `width` cells of that code, which start as zeros. Only
/// sums and maxima of integers are made, so the order of the rows cannot show.
template <class Step>
Array fold(const Work& work, const Codes& codes, int width, Merge merge, const Step& step) {
  const int64_t copies = copies_for(work, codes, width), count = codes.count(), rows = codes.rows;
  // Each copy has cache lines of its own.
  const int64_t size = copies == 1 ? count * width : libs::divide_up(count * width, 16) * 16;
  const Array table = zeros(work, copies * size, Type::kUint64);
  uint64_t* const cells = work.write<uint64_t>(table);
  const Codes::Reader reader = codes.read(work);
  const libs::Context& context = work.context();
  if (!context.device->host_may_compute) {
    libs::for_each(rows, context, [=](int64_t i) {
      if (const int64_t code = reader[i]; code >= 0)
        step(i, Cells<true>{cells + (i & (copies - 1)) * size + code * width});
    });
  } else {
    // Workers with no copies of their own each take some of the codes, and look at every row.
    const int64_t shares = copies > 1 || rows < 1 << 15 ? 1 : context.device->processors;
    libs::on_workers(copies * shares, context, [=](int64_t part) {
      const int64_t copy = part / shares, share = part % shares, low = count * share / shares;
      const uint64_t span = count * (share + 1) / shares - low;
      const auto [own_reader, own_step, own_cells, own_width] = std::tuple(reader, step, cells + copy * size, width);
      for (int64_t i = rows * copy / copies, end = rows * (copy + 1) / copies; i < end; ++i)
        if (const int64_t code = own_reader[i]; static_cast<uint64_t>(code - low) < span)
          own_step(i, Cells<false>{own_cells + code * own_width});
    });
  }
  return merged(table, copies, merge);
}

/// For each code, the first row that has it, or -1.
Array first_rows(const Work& work, const Codes& codes);
Array count_rows(const Work& work, const Codes& codes);

/// Of the keys of the numbers that are not missing. With none, the least is the greater.
std::pair<uint64_t, uint64_t> key_range(const Work& work, const Column& column);

}  // namespace sateen::analytics::frame
