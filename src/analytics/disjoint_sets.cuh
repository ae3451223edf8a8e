// Disjoint sets that many threads join at once. A set's root is its least member, whatever the order of the joins.
#pragma once
#include "analytics/sharing.cuh"

namespace sateen::analytics {

/// At first each member is its own parent.
struct DisjointSets {
  int32_t* parents;

  /// It shortens the path. Parents only ever fall, so a stale one is still an ancestor.
  SATEEN_ANYWHERE int32_t root(int32_t v) const {
    for (int32_t parent = shared_load(parents + v); parent != v;) {
      const int32_t next = shared_load(parents + parent);
      if (next != parent) shared_lower(parents + v, next);
      v = parent, parent = next;
    }
    return v;
  }

  SATEEN_ANYWHERE void join(int32_t a, int32_t b) const {
    for (a = root(a), b = root(b); a != b; a = root(a), b = root(b)) {
      const int32_t high = a > b ? a : b, low = a > b ? b : a;
      if (claim_if(parents + high, high, low) == high) return;
    }
  }
};

}  // namespace sateen::analytics
