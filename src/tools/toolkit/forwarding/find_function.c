// Linked into programs with the forwarders, which call it the first time that each is used.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Looks for the library as the loader does, by its name, and then at `path`, where it was when the program was built.
__attribute__((visibility("hidden"))) void* sateen_find_function(const char* path, const char* name) {
  const char* file = strrchr(path, '/') + 1;
  void* library = dlopen(file, RTLD_NOW);
  if (!library) library = dlopen(path, RTLD_NOW);
  void* function = library ? dlsym(library, name) : NULL;
  if (function) return function;
  fprintf(stderr, "sateen: %s\nPut the folder that has %s in LD_LIBRARY_PATH.\n", dlerror(), file);
  _Exit(127);
}
