#include "libs/array/kernels/keys.h"
#include "libs/array/kernels/map.cuh"

namespace sateen::libs::array::kernels {
namespace {

template <class U>
using Key = std::common_type_t<U, uint32_t>;

template <class U>
struct Encode {
  Ordering ordering;
  __device__ Key<U> operator()(U bits) const { return ordering.key(bits); }
};

template <class U>
struct Decode {
  Ordering ordering;
  __device__ U operator()(Key<U> key) const { return ordering.bits(static_cast<U>(key)); }
};

template <class U>
struct Pack {
  Ordering ordering;
  Packing packing;
  const U* values;
  uint64_t* words;

  __device__ void operator()(int64_t i) const {
    uint64_t word = ordering.key(values[i]), position = i;
    if (packing.has_rows) {
      const uint64_t row = position / packing.row_length;
      word |= row << packing.key_bits, position -= row * packing.row_length;
    }
    words[i] = packing.position_bits == 0 ? word : word << packing.position_bits | position;
  }
};

template <class U>
struct Find {
  Ordering ordering;
  Search search;
  int64_t* places;

  __device__ void operator()(int64_t i) const {
    const U key = ordering.key(static_cast<const U*>(search.values)[i]);
    const auto is_before = [&](int64_t place) {
      const U other = ordering.key(static_cast<const U*>(search.sorted)[place]);
      return other < key || (search.goes_after && other == key);
    };
    // Every thread makes the same number of trips.
    int64_t first = 0;
    for (int64_t left = search.length; left > 1; left -= left / 2)
      if (is_before(first + left / 2 - 1)) first += left / 2;
    places[i] = first + (search.length > 0 && is_before(first));
  }
};

}  // namespace

void encode_keys(Type type, const Ordering& ordering, const Job& job, const Context& context) {
  with_word(type, [&]<class U>(U) { map_by_rows<Key<U>, U>(job, Encode<U>{ordering}, context); });
}

void decode_keys(Type type, const Ordering& ordering, const Job& job, const Context& context) {
  with_word(type, [&]<class U>(U) { map_by_rows<U, Key<U>>(job, Decode<U>{ordering}, context); });
}

void pack_keys(Type type, const Ordering& ordering, const Packing& packing, const void* values, uint64_t* words,
               const Context& context) {
  with_word(type, [&]<class U>(U) {
    for_each(packing.count, context, Pack<U>{ordering, packing, static_cast<const U*>(values), words});
  });
}

void search_sorted(Type type, const Search& search, int64_t* places, const Context& context) {
  with_word(type, [&]<class U>(U) {
    for_each(search.count, context, Find<U>{Ordering::of(type, false, true), search, places});
  });
}

}  // namespace sateen::libs::array::kernels
