// The least and the greatest elements, and the first places where they are. A NaN beats any number.
#include "libs/array/kernels/lines.cuh"
#include "libs/array/kernels/ordering.h"

namespace sateen::libs::array::kernels {
namespace {

template <class U>
struct Keyed {
  using Item = U;
  using Key = std::common_type_t<U, uint32_t>;
  Ordering ordering;
  const U* values;
  U* results;

  __device__ U fetch(int64_t offset) const { return values[offset]; }
};

template <class U>
struct Extreme : Keyed<U> {
  using Total = Keyed<U>::Key;

  __device__ static Total identity() { return 0; }
  __device__ static Total combine(Total a, Total b) { return a > b ? a : b; }
  __device__ Total lift(U item, const Part&, int) const { return this->ordering.key(item); }
  __device__ void store(Total total, const Part& part) const {
    this->results[part.result] = this->ordering.bits(static_cast<U>(total));
  }
};

template <class U>
struct PlacedExtreme : Keyed<U> {
  struct Total {
    Keyed<U>::Key key, position;
  };
  const int64_t* given_positions;
  int64_t* positions;

  __device__ static Total identity() { return {0, INT32_MAX}; }
  __device__ static Total combine(Total a, Total b) {
    const bool keeps = (a.key > b.key) | ((a.key == b.key) & (uint32_t(a.position) < uint32_t(b.position)));
    return {keeps ? a.key : b.key, keeps ? a.position : b.position};
  }
  __device__ Total lift(U item, const Part&, int position) const {
    return {this->ordering.key(item), static_cast<uint32_t>(position)};
  }
  __device__ void store(Total total, const Part& part) const {
    const int64_t position = total.position;
    this->results[part.result] = this->ordering.bits(static_cast<U>(total.key));
    positions[part.result] =
        given_positions ? given_positions[part.offset + position * part.stride] : part.first + position;
  }
};

}  // namespace

void reduce_extremes(const Reducing& reducing, const Lines& lines, const Context& context) {
  const bool is_least = reducing.reduction == Reduction::kMinimum || reducing.reduction == Reduction::kArgMinimum;
  Ordering ordering = Ordering::of(reducing.type, is_least, reducing.positions != nullptr);
  ordering.nan = ~uint64_t{0};
  with_word(reducing.type, [&]<class U>(U) {
    const Keyed<U> keyed{ordering, static_cast<const U*>(reducing.values), static_cast<U*>(reducing.results)};
    if (!reducing.positions) return along(lines, Fold<Extreme<U>>{{keyed}}, context);
    along(lines, Fold<PlacedExtreme<U>>{{keyed, static_cast<const int64_t*>(reducing.others), reducing.positions}},
          context);
  });
}

}  // namespace sateen::libs::array::kernels
