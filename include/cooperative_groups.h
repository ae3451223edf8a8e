// Cooperative groups: blocks, grids, tiles and coalesced lanes. Host-only sources see nothing.
#pragma once

#ifdef __CUDA__
#include "sateen/groups/cluster.h"
#include "sateen/groups/tiles.h"
#endif
