// Hashes by which rows are dealt among the partitions of a table, in any process and on any device.
#pragma once
#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

/// Of 64 unsigned bits. Equal numbers hash alike whatever their types, and whatever is missing gives 0.
Array hashes(const Column& column);

}  // namespace sateen::analytics::frame
