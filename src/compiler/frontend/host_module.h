// Joins host code to its device code and to Sateen's runtime.
#pragma once
#include <span>
#include <string>

#include "compiler/frontend/options.h"

namespace llvm {
class Module;
}

namespace sateen::frontend {

/// Holds the images that await a device link.
inline constexpr const char* kRelocatableSection = ".sateen.relocatable";
/// With the identity of such an image, names the function through which its object registers. A device link defines it.
inline constexpr const char* kLinkPrefix = "sateen_needs_device_link_";

/// Embeds the image in Clang's host module, and registers it as the program starts.
void finish_host_module(llvm::Module& module, const std::string& image, const Options& options);

/// Fills an empty host module with a linked image, for the objects with these identities.
void define_device_link(llvm::Module& module, const std::string& image, std::span<const std::string> identities);

}  // namespace sateen::frontend
