// Stands in front of Thrust's header, to give thrust::cuda::par the name that rocThrust has for it.
#pragma once
#include_next <thrust/system/cuda/detail/par.h>

#ifdef __HIPCC__
THRUST_NAMESPACE_BEGIN
namespace hip = cuda;
THRUST_NAMESPACE_END
#endif
