// What `sateen-lower spirv` and the OpenCL driver agree on. No program stores any of it, so it is free to change.
//
//   sateen-lower spirv --image FILE --output FILE --variables
//   sateen-lower spirv --image FILE --output FILE --kernel SYMBOL --block X,Y,Z --features BITS --stack BYTES
//                      [--wide-grid]
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/spirv_words.h"

namespace sateen::spirv_abi {

inline constexpr const char* kEntry = "sateen_kernel";

/// What a device has beyond the least that the driver takes.
enum Feature : uint32_t {
  kDoubles = 1,
  kHalves = 2,
  kWideAtomics = 4,
  kSubGroups = 8,  ///< Of 32 work-items, whose shuffles and ballots can be trusted.
  kClock = 16,
  kExactDivision = 32,  ///< Of floats, and their square root.
  kSystemScope = 64,    ///< Its atomics and fences can be ordered with the host's.
  // How its compiler works. lanes.cpp and workarounds.cpp in compiler/spirv have the consequences.
  kIsProcessor = 128,
  kVectorizes = 256,    ///< Whole kernels, as Intel's does for a processor.
  kAddsBarriers = 512,  ///< As PoCL's does.
};

/// The most shared memory that a kernel takes for itself.
inline constexpr uint32_t kReservedShared = 13 * 1024;
inline constexpr uint32_t kSharedUnit = 16;

struct KernelCode {
  bool is_flat = false;  ///< A work-group has one dimension, whatever the block has.
  bool uses_sub_groups = false;
  bool numbers_blocks = false;  ///< Blocks take their index from QueueState::next_block, so they start in order.
  bool may_fault = false;       ///< It can set QueueState::fault.
  uint32_t shared_bytes = 0;    ///< The launch adds its dynamic ones, and `shared_alignment` twice.
  uint32_t shared_alignment = kSharedUnit;
  /// If not 0, the grid runs a batch of blocks at a time, as work-groups along one axis.
  uint64_t scratch_bytes = 0;
  /// What a block that is numbered takes when it is parked, but for its dynamic shared memory.
  uint64_t parked_bytes = 0;
  std::vector<uint16_t> words;
  std::string constants;  ///< What Word::kConstants points to.
  std::string spirv;
  std::string report;  ///< How its threads wait for each other.

  std::string serialize() const;
  static KernelCode parse(std::string_view bytes);
};

/// An image's variables, in one block of memory that is zero but for these.
struct Variables {
  struct Piece {
    uint64_t offset;
    std::string bytes;
  };
  /// A place in the piece of that index, which holds the address of offset `target` in the block.
  struct Pointer {
    uint64_t piece, offset_in_piece, target;
  };

  uint64_t bytes = 0, alignment = 1;
  std::vector<uint64_t> offsets;  ///< Of the variables in the image's table.
  std::vector<Piece> pieces;
  std::vector<Pointer> pointers;

  std::string serialize() const;
  static Variables parse(std::string_view bytes);
};

}  // namespace sateen::spirv_abi
