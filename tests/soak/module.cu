// What soak.cu loads and unloads.
extern "C" __global__ void twice(int* value) { *value *= 2; }
