#include "libs/array/mapping.h"

#include <algorithm>
#include <array>

#include "libs/array/copying.h"

namespace sateen::libs::array {
namespace {

using kernels::Job, kernels::kMostSlots, kernels::kTile;

struct Dimension {
  int64_t extent;
  std::array<int64_t, kMostSlots> strides;
};
/// The fastest comes first, and there is at least one.
using Dimensions = boost::container::small_vector<Dimension, 6>;

int64_t stride_against(const Array& out, int d, const Array& input) {
  const int own = d - (out.rank() - input.rank());
  return own < 0 || input.shape[own] == 1 ? 0 : input.strides[own];
}

/// In the order of the result's memory, and merged wherever every operand allows.
Dimensions dimensions_of(const Array& out, const Inputs& inputs) {
  Dimensions all, merged;
  for (int d = out.rank(); d-- > 0;) {
    if (out.shape[d] == 1) continue;
    Dimension& dimension = all.emplace_back(Dimension{out.shape[d], {out.strides[d]}});
    for (size_t i = 0; i < inputs.size(); ++i) dimension.strides[i + 1] = stride_against(out, d, inputs[i]);
  }
  if (all.empty()) return {{1, {1}}};
  // A scatter's result has no stride where its indices vary, and keeps its order.
  const auto step = [](const Dimension& dimension) { return std::abs(dimension.strides[0]); };
  if (std::ranges::count(all, 0, step) == 0) std::ranges::sort(all, {}, step);
  for (const Dimension& next : all) {
    bool continues = !merged.empty();
    for (int slot = 0; continues && slot < kMostSlots; ++slot)
      continues = next.strides[slot] == merged.back().strides[slot] * merged.back().extent;
    if (continues)
      merged.back().extent *= next.extent;
    else
      merged.push_back(next);
  }
  return merged;
}

bool suits_rows(const Dimensions& dimensions) {
  const Dimension& row = dimensions[0];
  return (dimensions.size() == 1 || row.extent >= 32) && row.strides[0] == 1 &&
         std::ranges::all_of(row.strides, [](int64_t stride) { return stride == 0 || stride == 1; });
}

struct Launcher {
  bool by_rows;
  std::array<int, kMostSlots> sizes;
  const std::function<void(const Job&)>& launch;

  /// Halves the slowest dimension until the rest is one job.
  void cover(Job job, Dimensions dimensions) const {
    int64_t count = 1;
    for (const Dimension& each : dimensions) count *= each.extent;
    while (dimensions.size() > 1 && dimensions.back().extent == 1) dimensions.pop_back();
    if (dimensions.size() <= kernels::kMostRank && count < INT32_MAX) return run(job, dimensions);
    Dimension& slowest = dimensions.back();
    const int64_t whole = slowest.extent, half = whole / 2;
    slowest.extent = half;
    cover(job, dimensions);
    for (int slot = 0; slot < kMostSlots; ++slot)
      if (job.slots[slot].data) job.slots[slot].data += half * slowest.strides[slot] * sizes[slot];
    slowest.extent = whole - half;
    cover(job, dimensions);
  }

  void run(Job& job, Dimensions& dimensions) const {
    if (by_rows) {
      job.row = dimensions[0].extent;
      dimensions[0].extent = (dimensions[0].extent + kTile - 1) / kTile;
      for (int64_t& stride : dimensions[0].strides) stride *= kTile;
    }
    job.count = 1, job.rank = dimensions.size();
    for (int d = 0; d < job.rank; ++d) {
      job.count *= dimensions[d].extent;
      job.extents[d] = kernels::Divisor::of(dimensions[d].extent);
      for (int slot = 0; slot < kMostSlots; ++slot) job.slots[slot].strides[d] = dimensions[d].strides[slot];
    }
    launch(job);
  }
};

/// Whether writing one element of the result could change another of the input.
bool is_in_the_way(const Array& out, const Array& input) {
  if (!may_overlap(out, input)) return false;
  for (int d = 0; d < out.rank(); ++d)
    if (out.shape[d] != 1 && stride_against(out, d, input) != out.strides[d]) return true;
  return input.data != out.data || size_of(input.type) != size_of(out.type);
}

}  // namespace

void map(const Work& work, Form form, const Array& out, Inputs inputs, const std::function<void(const Job&)>& launch) {
  work.write(out);
  for (Array& input : inputs) {
    work.read(input);
    if (is_in_the_way(out, input)) input = copy(input);
  }
  if (out.size() == 0) return;

  Dimensions dimensions = dimensions_of(out, inputs);
  if (form != Form::kElements && !suits_rows(dimensions)) {
    if (form == Form::kRows && !out.is_dense()) {
      const Array result = work.make(out.shape, out.type);
      map(work, form, result, std::move(inputs), launch);
      return assign(out, result);
    }
    for (Array& input : inputs) {
      if (form == Form::kRows && input.size() > 1) input = dense(broadcast_to(input, out.shape));
      if (out.strides.back() == 1 && as_transposition(input)) input = dense(input);
    }
    dimensions = dimensions_of(out, inputs);
  }

  Job job{};
  Launcher launcher{form != Form::kElements && suits_rows(dimensions), {size_of(out.type)}, launch};
  job.slots[0].data = out.data;
  for (size_t i = 0; i < inputs.size(); ++i) {
    job.slots[i + 1].data = inputs[i].data, job.slots[i + 1].constant = inputs[i].constant;
    launcher.sizes[i + 1] = size_of(inputs[i].type);
  }
  launcher.cover(job, std::move(dimensions));
}

}  // namespace sateen::libs::array
