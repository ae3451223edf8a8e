#pragma once
#include "vision/image/image.h"

namespace sateen::vision::infer {

/// Non-maximum suppression, for each of some lists of boxes. `boxes` are float32 of shape (lists, count, 4): two
/// opposite corners, with the best box first. `classes` are int32 of shape (lists, count), and negative for a box that
/// takes no part. A box goes if it overlaps a kept one of its class by more than `most_overlap` of their union.
///
/// The result says which are kept, at most `limit` of each list.
Array suppress(const Array& boxes, const Array& classes, float most_overlap, int64_t limit);

}  // namespace sateen::vision::infer
