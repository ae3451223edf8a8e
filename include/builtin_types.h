// All of the runtime API's types.
#pragma once
#include "device_types.h"
#include "driver_types.h"
#include "texture_types.h"
#include "vector_types.h"
