// How drivers and the runtime fail. The C APIs turn an Error into their own code, at their edge.
#pragma once
#include <initializer_list>

#include "support/error.h"

namespace sateen::driver {

/// The numbers are those that CUDA's runtime and driver APIs share, so a driver may pass on one that is not listed.
enum class Status : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kInitialization = 3,
  kInvalidConfiguration = 9,
  kInvalidPitch = 12,
  kInvalidSymbol = 13,
  kInvalidTexture = 18,
  kInvalidFormat = 20,
  kInvalidDirection = 21,
  kInvalidFilter = 26,
  kInvalidNormalization = 27,
  kInvalidSurface = 37,
  kUnavailable = 46,
  kMissingConfiguration = 52,
  kInvalidFunction = 98,
  kNoDevice = 100,
  kInvalidDevice = 101,
  kInvalidImage = 200,
  kInvalidContext = 201,
  kMapFailed = 205,
  kAlreadyMapped = 208,
  kNoCodeForDevice = 209,  ///< Lowering failed, or the image has no code that the device can run.
  kNotMapped = 211,
  kNotMappedAsArray = 212,
  kNotMappedAsPointer = 213,
  kUnsupportedLimit = 215,
  kPeerUnreachable = 217,
  kInvalidGraphicsContext = 219,
  kFileNotFound = 301,
  kOperatingSystem = 304,
  kInvalidHandle = 400,
  kIllegalState = 401,
  kNotFound = 500,
  kNotReady = 600,
  kIllegalAddress = 700,
  kLaunchOutOfResources = 701,
  kPeerAlreadyEnabled = 704,
  kPeerNotEnabled = 705,
  kAlreadyStarted = 708,
  kAssert = 710,
  kAlreadyRegistered = 712,
  kNotRegistered = 713,
  kStackOverflow = 714,
  kIllegalInstruction = 715,
  kMisalignedAddress = 716,
  kLaunchFailure = 719,  ///< A trap, a deadlock, or another fault in a kernel.
  kCooperativeLaunchTooLarge = 720,
  kNotSupported = 801,
  kCaptureUnsupported = 900,
  kCaptureInvalidated = 901,
  kCaptureMerge = 902,
  kCaptureUnmatched = 903,
  kCaptureUnjoined = 904,
  kCaptureIsolation = 905,
  kCaptureImplicit = 906,
  kCapturedEvent = 907,
  kCaptureWrongThread = 908,
  kGraphUpdateFailure = 910,
  kInvalidClusterSize = 912,
  kUnknown = 999,
};

/// Whether the status is a kernel's fault, which leaves its device unusable until it is reset.
constexpr bool is_fault(Status status) {
  const int code = static_cast<int>(status);
  for (const int each : {226, 700, 702, 710, 721, 810, 911})
    if (code == each) return true;
  return code >= 714 && code <= 719;
}

/// A message, where there is one, says what the code alone cannot; the API prints it to stderr.
class Error : public std::runtime_error {
 public:
  explicit Error(Status status) : std::runtime_error(""), status_(status) {}
  template <class... Args>
  Error(Status status, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), status_(status) {}

  Status status() const { return status_; }

 private:
  Status status_;
};

}  // namespace sateen::driver
