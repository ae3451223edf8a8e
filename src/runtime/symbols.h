// The host addresses by which a program names its kernels and device variables.
#pragma once
#include "runtime/module.h"

namespace sateen::runtime {

/// Several modules may enter one address, as for a template that each instantiates. Any of them serves.
void register_function(const std::shared_ptr<Module>& module, Handle stub, std::string name);
void register_symbol(const std::shared_ptr<Module>& module, Handle shadow, std::string name);
void unregister(const Module& module);

/// Takes a host stub, or the handle of a Function.
std::shared_ptr<Function> find_function(Handle address);
/// Takes the address that host code has for a variable, or its name as a string.
std::span<std::byte> find_symbol(Device& device, Handle symbol);

}  // namespace sateen::runtime
