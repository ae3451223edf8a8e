#include "libs/array/fourier.h"

#include <algorithm>
#include <list>

#include "libs/array/copying.h"
#include "libs/array/failure.h"
#include "libs/array/work.h"
#include "libs/fft/plan.h"

namespace sateen::libs::array {
namespace {

/// The plans that were used last.
template <class R>
class Plans {
 public:
  std::shared_ptr<const fft::Plan<R>> find(const fft::Problem& problem, int device) {
    constexpr size_t kMost = 32;
    const Key key{device, problem.kind, problem.lengths, problem.batch, problem.scale};
    // A plan that goes waits for the device, so the lock is given up first.
    std::list<Entry> dropped;
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end())
      entries_.emplace_front(key, std::make_shared<fft::Plan<R>>(problem));
    else
      entries_.splice(entries_.begin(), entries_, found);
    if (entries_.size() > kMost) dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
    return entries_.front().second;
  }

 private:
  using Key = std::tuple<int, fft::Kind, fft::Extents, int64_t, double>;
  using Entry = std::pair<Key, std::shared_ptr<const fft::Plan<R>>>;

  std::mutex mutex_;
  std::list<Entry> entries_;
};

template <class R>
void transform(const Work& work, const fft::Problem& problem, fft::Direction direction, const Array& in,
               const Array& out) {
  static auto& plans = *new Plans<R>;
  const auto plan = plans.find(problem, in.device());
  const Array scratch = work.make({static_cast<int64_t>(plan->work_bytes())}, Type::kUint8);
  auto* from = const_cast<Complex<R>*>(work.read<Complex<R>>(in));
  if (problem.kind == fft::Kind::kComplex)
    plan->run(from, work.write<Complex<R>>(out), direction, scratch.data, work.context());
  else if (problem.kind == fft::Kind::kFromReal)
    plan->run(reinterpret_cast<const R*>(from), work.write<Complex<R>>(out), scratch.data, work.context());
  else
    plan->run(from, work.write<R>(out), scratch.data, work.context());
}

}  // namespace

Array fourier(const Array& x, const Dims& lengths, fft::Kind kind, fft::Direction direction, double scale) {
  const int rank = lengths.size();
  if (rank < 1 || rank > std::min(fft::kMostDimensions, x.rank()))
    fail(Cause::kValue, "a transform of lengths {} does not suit the shape {}", text_of(lengths), text_of(x.shape));
  fft::Problem problem{.kind = kind, .scale = scale};
  Dims whole = x.shape;
  for (int d = 0; d < rank; ++d) {
    const int64_t length = lengths[rank - 1 - d];
    if (length < 1 || length > fft::kLongest)
      fail(Cause::kValue, "a transform has from 1 to {} points along an axis, not {}", fft::kLongest, length);
    problem.lengths[d] = whole[x.rank() - 1 - d] = length;
  }
  Dims halved = whole;
  halved.back() = whole.back() / 2 + 1;
  const Type real = real_type(x.type), complex = promote(real, Type::kComplex64);
  if (x.shape != (kind == fft::Kind::kToReal ? halved : whole) || real_type(complex) != real ||
      x.type != (kind == fft::Kind::kFromReal ? real : complex))
    fail(Cause::kValue, "a transform of lengths {} cannot take {} of shape {}", text_of(lengths), name_of(x.type),
         text_of(x.shape));

  const Work work(x.device());
  Array out = work.make(kind == fft::Kind::kFromReal ? halved : whole, kind == fft::Kind::kToReal ? real : complex);
  if (out.size() == 0) return out;
  problem.batch = checked_size(whole) / checked_size(lengths);
  problem.pack(false);
  const bool is_overwritten = kind == fft::Kind::kToReal && rank > 1;
  const bool is_aligned = reinterpret_cast<uintptr_t>(x.data) % size_of(complex) == 0;
  const Array in = is_overwritten || !is_aligned ? copy(x) : dense(x);
  (real == Type::kFloat32 ? transform<float> : transform<double>)(work, problem, direction, in, out);
  return out;
}

}  // namespace sateen::libs::array
