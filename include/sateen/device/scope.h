// Markers that give a scope to every atomic and fence written in the function that calls one. Clang itself ignores the
// scopes of __scoped_atomic_* for this target, so the compiler applies these.
#pragma once
#include "attributes.h"

extern "C" {
SATEEN_DEVICE void __sateen_scope_block() {}
SATEEN_DEVICE void __sateen_scope_device() {}
SATEEN_DEVICE void __sateen_scope_system() {}
}
