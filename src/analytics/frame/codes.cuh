// Codes: small integers that are equal where keys are. Grouping, joining and sorting strings all start from them.
#pragma once
#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame {

inline constexpr int kTile = 512;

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
  /// If it has memory, every code is in use, and this has the first row of each. Those ascend.
  Array firsts;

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
    /// On the host, for up to kTile rows. It asks for the type once, and so can use vectors.
    void decode(int64_t first, int count, int64_t* codes) const;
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

/// Numbers the distinct keys by their first rows. The keys are strings, or numbers of one type.
Coding by_hashing(const Work& work, const Column& own, const std::optional<Column>& other, bool counts_nulls);

/// The same for keys too wide for a word, which come as several codes. A row that lacks one of those gets no code.
Coding by_hashing(const Work& work, const std::vector<Coding>& parts, bool has_others, bool may_lack);

/// Where codes are written: in 32 bits, if those are enough.
struct CodeStore {
  void* data;
  bool is_wide;

  static Array make(const Work& work, int64_t rows, uint64_t range) {
    return work.make({rows}, range > INT32_MAX ? Type::kInt64 : Type::kInt32);
  }
  static CodeStore of(const Work& work, const Array& codes) { return {work.write(codes), codes.type == Type::kInt64}; }

  SATEEN_ANYWHERE int64_t operator[](int64_t i) const {
    return is_wide ? static_cast<int64_t*>(data)[i] : static_cast<int32_t*>(data)[i];
  }
  SATEEN_ANYWHERE void set(int64_t i, int64_t code) const {
    is_wide ? static_cast<int64_t*>(data)[i] = code : static_cast<int32_t*>(data)[i] = code;
  }
};

}  // namespace sateen::analytics::frame
