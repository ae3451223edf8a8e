// A block goes down one list. Its threads strike out what each kept box overlaps, so no matrix of pairs is made.
#include "libs/array/elementwise.h"
#include "vision/image/pixels.cuh"
#include "vision/infer/suppression.h"

namespace sateen::vision::infer {
namespace {

constexpr int kThreads = 512;

__device__ float4 corners_of(const float* box) {
  return {fminf(box[0], box[2]), fminf(box[1], box[3]), fmaxf(box[0], box[2]), fmaxf(box[1], box[3])};
}
__device__ float area_of(float4 box) { return fmaxf(box.z - box.x, 0) * fmaxf(box.w - box.y, 0); }

__global__ void __launch_bounds__(kThreads)
    suppress_kernel(const float* boxes, const int* classes, int count, float most_overlap, int limit, bool* are_kept) {
  // The next box that is left. Three take turns, so that one barrier serves each round.
  __shared__ int nexts[3];
  const int64_t first = int64_t{blockIdx.x} * count;
  boxes += 4 * first, classes += first, are_kept += first;
  if (threadIdx.x < 3) nexts[threadIdx.x] = count;
  __syncthreads();
  int best = -1;
  for (int kept = 0; best < count; ++kept) {
    const float4 box = best < 0 ? float4{} : corners_of(boxes + int64_t{4} * best);
    const int own_class = best < 0 ? -1 : classes[best];
    int next = count;
    for (int i = best + 1 + threadIdx.x; i < count; i += kThreads) {
      if (!are_kept[i]) continue;
      bool goes = kept == limit;
      if (!goes && classes[i] == own_class) {
        const float4 other = corners_of(boxes + int64_t{4} * i);
        const float shared =
            area_of({fmaxf(box.x, other.x), fmaxf(box.y, other.y), fminf(box.z, other.z), fminf(box.w, other.w)});
        goes = shared > 0 && shared / (area_of(box) + area_of(other) - shared) > most_overlap;
      }
      if (goes)
        are_kept[i] = false;
      else
        next = min(next, i);
    }
    if (next < count) atomicMin(nexts + kept % 3, next);
    if (threadIdx.x == 0) nexts[(kept + 1) % 3] = count;
    __syncthreads();
    best = nexts[kept % 3];
  }
}

}  // namespace

Array suppress(const Array& boxes, const Array& classes, float most_overlap, int64_t limit) {
  namespace array = libs::array;
  if (boxes.type != Type::kFloat32 || classes.type != Type::kInt32 || classes.rank() != 2 ||
      boxes.shape != Dims{classes.shape[0], classes.shape[1], 4} || classes.size() > 1 << 30)
    fail(Cause::kValue, "boxes of shape {} do not go with scores of shape {}", array::text_of(boxes.shape),
         array::text_of(classes.shape));
  const Work work(boxes.device());
  const Array corners = array::dense(boxes), own = array::dense(classes);
  const Array are_kept = apply(array::Binary::kGreaterEqual, own, array::Number::of(0));
  libs::launch(suppress_kernel, {unsigned(own.shape[0]), kThreads}, work.context(), work.read<float>(corners),
               work.read<int>(own), own.shape[1], most_overlap, std::clamp<int64_t>(limit, 0, own.shape[1]),
               work.write<bool>(are_kept));
  return are_kept;
}

}  // namespace sateen::vision::infer
