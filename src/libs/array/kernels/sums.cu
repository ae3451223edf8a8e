// Sums and products.
#include "libs/array/kernels/lines.cuh"

namespace sateen::libs::array::kernels {
namespace {

template <class T, bool kMultiplies>
struct Plain : Accumulation<T, kMultiplies> {
  using Item = T;
  const T* values;
  T* results;
  Real<T> divisor;

  explicit Plain(const Reducing& reducing)
      : values(static_cast<const T*>(reducing.values)),
        results(static_cast<T*>(reducing.results)),
        divisor(reducing.divisor) {}

  __device__ T fetch(int64_t offset) const { return values[offset]; }
  __device__ static T lift(T item, const Part&, int) { return item; }
  __device__ void store(T total, const Part& part) const {
    if constexpr (std::is_integral_v<T>)
      results[part.result] = total;
    else
      results[part.result] = total / divisor;
  }
};

template <class U>
struct NarrowSum : Plain<uint64_t, false> {
  using Item = U;
  U sign;

  explicit NarrowSum(const Reducing& reducing) : Plain(reducing), sign(sign_bit<U>(reducing.type)) {}

  __device__ U fetch(int64_t offset) const { return reinterpret_cast<const U*>(values)[offset]; }
  __device__ uint64_t lift(U item, const Part&, int) const { return uint64_t{U(item ^ sign)} - sign; }
};

template <class R>
struct Squares : Plain<R, false> {
  const R* centres;

  explicit Squares(const Reducing& reducing)
      : Plain<R, false>(reducing), centres(static_cast<const R*>(reducing.others)) {}

  __device__ R lift(R item, const Part& part, int) const {
    if (centres) item -= __ldg(centres + part.line);
    return item * item;
  }
};

template <class R>
struct Dot : Plain<R, false> {
  struct Item {
    R a, b;
  };
  const R* others;

  explicit Dot(const Reducing& reducing) : Plain<R, false>(reducing), others(static_cast<const R*>(reducing.others)) {}

  __device__ Item fetch(int64_t offset) const { return {this->values[offset], others[offset]}; }
  __device__ static R lift(Item item, const Part&, int) { return item.a * item.b; }
};

}  // namespace

void reduce_sums(const Reducing& reducing, const Lines& lines, const Context& context) {
  const auto run = [&]<class Reducer>(Reducer reducer) { along(lines, Fold<Reducer>{reducer}, context); };
  const Type type = reducing.type;
  switch (reducing.reduction) {
    case Reduction::kSquares:
      return with_float(type, [&]<class R>(R) { run(Squares<R>(reducing)); });
    case Reduction::kDot:
      return with_float(type, [&]<class R>(R) { run(Dot<R>(reducing)); });
    case Reduction::kProduct:
      return with_total(type, [&]<class T>(T) { run(Plain<T, true>(reducing)); });
    default:
      if (is_floating(type) || size_of(type) == 8)
        return with_total(type, [&]<class T>(T) { run(Plain<T, false>(reducing)); });
      with_size<uint8_t, uint16_t, uint32_t>(size_of(type), [&]<class U>(U) { run(NarrowSum<U>(reducing)); });
  }
}

}  // namespace sateen::libs::array::kernels
