#include "analytics/boost/objectives.h"

#include "analytics/boost/elementary.cuh"
#include "analytics/items.cuh"
#include "analytics/sharing.cuh"

namespace sateen::analytics::boost {
namespace {

constexpr double kLeastHessian = 1e-16;

struct Derivatives {
  double gradient, hessian;
};

SATEEN_ANYWHERE Derivatives derive(Loss loss, double parameter, double margin, double target) {
  const double error = margin - target;
  switch (loss) {
    case Loss::kLogistic: {
      const double p = 1 / (1 + exponential(-margin)), hessian = p * (1 - p);
      return {p - target, hessian > kLeastHessian ? hessian : kLeastHessian};
    }
    case Loss::kPoisson:
      return {exponential(margin) - target, exponential(margin + parameter)};
    case Loss::kTweedie: {
      const double seen = target * exponential((1 - parameter) * margin),
                   expected = exponential((2 - parameter) * margin);
      return {expected - seen, (2 - parameter) * expected - (1 - parameter) * seen};
    }
    case Loss::kHuber:
      return {std::fabs(error) > parameter ? std::copysign(parameter, error) : error, 1};
    case Loss::kPseudoHuber: {
      const double square = 1 + error * error / (parameter * parameter), root = std::sqrt(square);
      return {error / root, 1 / (square * root)};
    }
    case Loss::kQuantile:
      return {error >= 0 ? 1 - parameter : -parameter, 1};
    default:
      return {error, 1};
  }
}

SATEEN_ANYWHERE double discount(int64_t rank) { return 1 / binary_logarithm(static_cast<double>(rank + 2)); }

const int64_t* starts_in(const Work& work, const Array& starts, int64_t rows) {
  const int64_t* const start = elements_of<int64_t>(work, starts, "the queries' starts");
  if (starts.size() < 2 || peek(work, start) != 0 || peek(work, start + starts.size() - 1) != rows)
    fail(Cause::kValue, "the queries must cover the {} rows", rows);
  return start;
}

}  // namespace

Array gradients(Loss loss, double parameter, const Array& margins, const Array& targets,
                const std::optional<Array>& weights) {
  const Work work(margins.device());
  const int64_t rows = targets.size(), outputs = loss == Loss::kSoftmax ? margins.shape[0] : 1;
  const double *const margin = elements_of<double>(work, margins, "the margins", outputs * rows),
                      *const target = elements_of<double>(work, targets, "the targets"),
                      *const weight = weights ? elements_of<double>(work, *weights, "the weights", rows) : nullptr;
  const Array result = work.make({outputs, rows, 2}, Type::kFloat32);
  const auto store = [=, to = work.write<float>(result)](int64_t output, int64_t i, Derivatives found) {
    const double factor = weight ? weight[i] : 1;
    to[2 * (output * rows + i)] = static_cast<float>(found.gradient * factor),
                            to[2 * (output * rows + i) + 1] = static_cast<float>(found.hessian * factor);
  };
  if (loss != Loss::kSoftmax) {
    each_row(work, rows, [=](int64_t i) { store(0, i, derive(loss, parameter, margin[i], target[i])); }, 4);
    return result;
  }
  each_row(
      work, rows,
      [=](int64_t i) {
        double most = margin[i], sum = 0;
        for (int64_t k = 1; k < outputs; ++k) most = margin[k * rows + i] > most ? margin[k * rows + i] : most;
        for (int64_t k = 0; k < outputs; ++k) sum += exponential(margin[k * rows + i] - most);
        for (int64_t k = 0; k < outputs; ++k) {
          const double p = exponential(margin[k * rows + i] - most) / sum, hessian = parameter * p * (1 - p);
          store(k, i, {p - (target[i] == static_cast<double>(k)), hessian > kLeastHessian ? hessian : kLeastHessian});
        }
      },
      8 * outputs);
  return result;
}

Array ranked_rows(const Array& scores, const Array& starts) {
  const Work work(scores.device());
  const int64_t rows = scores.size(), queries = starts.size() - 1, *const start = starts_in(work, starts, rows);
  const double* const score = elements_of<double>(work, scores, "the scores");
  const auto [held, keys] = made<uint64_t>(
      work, rows,
      [=](int64_t i) {
        return last_at_most(start, queries, i) << 32 |
               (static_cast<uint32_t>(ordered(static_cast<float>(score[i]) + 0.0f)) ^ INT32_MAX);
      },
      8);
  Array order = counting(work, rows);
  libs::primitives::sort_pairs({keys, static_cast<size_t>(rows)}, work.write<int64_t>(order),
                               32 + libs::primitives::bits_for(queries), work.context());
  return order;
}

Array discounted_gains(const Array& scores, const Array& gains, const Array& starts, int64_t top) {
  const Work work(scores.device());
  const Array held = ranked_rows(scores, starts);
  const double* const gain = elements_of<double>(work, gains, "the gains", scores.size());
  return made<double>(
             work, starts.size() - 1,
             [=, order = work.read<int64_t>(held), start = work.read<int64_t>(starts)](int64_t q) {
               double sum = 0;
               for (int64_t rank = 0; rank < top && start[q] + rank < start[q + 1]; ++rank)
                 sum += gain[order[start[q] + rank]] * discount(rank);
               return sum;
             },
             32)
      .array;
}

Array ranking_gradients(const Array& margins, const Array& gains, const Array& starts,
                        const std::optional<Array>& ideals, const std::optional<Array>& weights, int64_t top,
                        double hessian_factor) {
  const Work work(margins.device());
  const Array held_order = ranked_rows(margins, starts);
  const int64_t rows = margins.size(), queries = starts.size() - 1, *const order = work.read<int64_t>(held_order),
                *const start = work.read<int64_t>(starts);
  const double *const margin = work.read<double>(margins),
                      *const gain = elements_of<double>(work, gains, "the gains", rows),
                      *const ideal = ideals ? elements_of<double>(work, *ideals, "the ideals", queries) : nullptr,
                      *const weight = weights ? elements_of<double>(work, *weights, "the weights", rows) : nullptr;
  struct Place {
    double score, gain, discount;
    int64_t query;
  };
  const auto [held_places, place] = made<Place>(
      work, rows,
      [=](int64_t k) {
        const int64_t q = last_at_most(start, queries, k);
        return Place{margin[order[k]], gain[order[k]], discount(k - start[q]), q};
      },
      8);

  // Each row sums over its own pairs, so no atomic adds floats.
  struct Pull {
    double gradient, hessian, strength;
  };
  const auto [held_pulls, pulls] = made<Pull>(
      work, rows,
      [=](int64_t k) {
        const Place own = place[k];
        const int64_t first = start[own.query], end = start[own.query + 1],
                      last = k - first < top || end - first < top ? end : first + top;
        const bool are_spread = place[first].score != place[end - 1].score;
        Pull pull{};
        for (int64_t j = first; j < last; ++j) {
          const Place other = place[j];
          if (other.gain == own.gain) continue;
          const double sign = own.gain > other.gain ? 1 : -1, lead = sign * (own.score - other.score),
                       p = 1 / (1 + exponential(lead));
          double stake =
              ideal ? std::fabs((own.gain - other.gain) * (own.discount - other.discount)) / ideal[own.query] : 1;
          if (are_spread) stake /= std::fabs(lead) + 0.01;
          pull.gradient -= sign * p * stake, pull.hessian += hessian_factor * p * (1 - p) * stake,
              pull.strength += p * stake;
        }
        return pull;
      },
      64);
  const auto [held_scales, scale] = made<double>(
      work, queries,
      [=](int64_t q) {
        double sum = 0;
        for (int64_t k = start[q]; k < start[q + 1]; ++k) sum += pulls[k].strength;
        return sum > 1e-9 ? binary_logarithm(1 + sum) / sum : 1;
      },
      rows / queries);
  const Array result = work.make({1, rows, 2}, Type::kFloat32);
  each_row(work, rows, [=, to = work.write<float>(result)](int64_t k) {
    const double factor = scale[place[k].query] * (weight ? weight[order[k]] : 1);
    to[2 * order[k]] = static_cast<float>(pulls[k].gradient * factor),
           to[2 * order[k] + 1] = static_cast<float>((pulls[k].hessian + kLeastHessian) * factor);
  });
  return result;
}

}  // namespace sateen::analytics::boost
