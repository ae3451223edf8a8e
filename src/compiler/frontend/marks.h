// Attributes that carry facts from Clang's syntax tree to the IR passes of the front end.
#pragma once

namespace sateen::frontend {

/// On a __managed__ variable. Once it is a pointer, the value is "size,alignment" of the user's object.
inline constexpr const char* kManagedMark = "sateen-managed";
/// On a texture or surface reference.
inline constexpr const char* kTextureMark = "sateen-texture";
/// On the declaration of a host function that device code names, or the reverse.
inline constexpr const char* kOtherSideMark = "sateen-other-side";

}  // namespace sateen::frontend
