// A crash while making SIMD code need not stop the program: the helper starts afresh, for the reference executor.
#pragma once

namespace sateen {

/// The option that the helper starts again with.
inline constexpr const char* kCrashedOption = "after-crash";

/// From now on, a fatal signal or a fatal error of LLVM's runs this command line again with that option added.
void start_again_after_crash(int count, char** arguments);

}  // namespace sateen
