// The losses' gradients and hessians. Margins are doubles, with a row for each output. The result has two floats for
// each.
#pragma once
#include <optional>

#include "libs/array/array.h"

namespace sateen::analytics::boost {

using libs::array::Array;

enum class Loss { kSquares, kLogistic, kSoftmax, kPoisson, kTweedie, kHuber, kPseudoHuber, kQuantile };

/// The parameter is softmax's factor on the hessian, the margin that Poisson's adds there, Tweedie's power, the slope
/// of Huber's two, or the quantile.
Array gradients(Loss loss, double parameter, const Array& margins, const Array& targets,
                const std::optional<Array>& weights);

/// LambdaRank's, from the pairs of a query's rows of which one is among its `top`. Query q has the rows from starts[q]
/// up to starts[q + 1]. With `ideals`, each query's best discounted sum of gains, a pair weighs what its swap would do
/// to NDCG.
Array ranking_gradients(const Array& margins, const Array& gains, const Array& starts,
                        const std::optional<Array>& ideals, const std::optional<Array>& weights, int64_t top,
                        double hessian_factor);

/// Each query's rows, from the highest score down. Equal scores keep their order.
Array ranked_rows(const Array& scores, const Array& starts);
/// For each query, the sum of its `top` rows' gains in that order, over log2 of 1 + the rank.
Array discounted_gains(const Array& scores, const Array& gains, const Array& starts, int64_t top);

}  // namespace sateen::analytics::boost
