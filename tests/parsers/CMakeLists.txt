# libFuzzer's targets. Only the preset `fuzz` builds them; elsewhere they are declared for clang-tidy's sake.
add_custom_target(fuzzers)
function(add_fuzzer name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

add_fuzzer(cache_entry sateen_runtime)
add_fuzzer(image sateen_image)
add_fuzzer(options sateen_cc_options)
add_fuzzer(ptx lower_text)
target_compile_definitions(fuzz_image PRIVATE XXH_INLINE_ALL)
