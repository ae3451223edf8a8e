# Writes LLVM IR that defines a shared library's functions, each as a jump to the library's own. LLVM's thunks pass on
# any arguments, on any processor.
#
#   cmake -D NM=llvm-nm -D LIBRARY=path -D NAMES=regex -D OUTPUT=file.ll [-D LOAD_AT_START=ON] -P generate.cmake
execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TWi] (${NAMES})" names "${listing}")
list(TRANSFORM names REPLACE "^ . " "")
list(REMOVE_DUPLICATES names)

# Libraries that lead here may be named several times in one link, and the group keeps one copy.
cmake_path(GET OUTPUT STEM group)
set(group "\$sateen.${group}")
function(add_string variable string)
  string(LENGTH "${string}." bytes)
  set(text "${text}${variable} = private constant [${bytes} x i8] c\"${string}\\00\", comdat(${group})\n" PARENT_SCOPE)
endfunction()

set(text "${group} = comdat any\ndeclare hidden ptr @sateen_find_function(ptr, ptr)\n")
add_string(@path "${LIBRARY}")
foreach(name IN LISTS names)
  add_string(@name.${name} ${name})
  string(APPEND text "
@known.${name} = private global ptr null, comdat(${group})
define weak void @${name}(...) \"thunk\" uwtable comdat(${group}) {
entry:
  %known = load atomic ptr, ptr @known.${name} acquire, align 8
  %first = icmp eq ptr %known, null
  br i1 %first, label %find, label %jump
find:
  %found = call ptr @sateen_find_function(ptr @path, ptr @name.${name}) cold
  store atomic ptr %found, ptr @known.${name} release, align 8
  br label %jump
jump:
  %function = phi ptr [%known, %entry], [%found, %find]
  musttail call void (...) %function(...)
  ret void
}
")
endforeach()

# The library then starts before the program's own objects, and so outlives them.
if(LOAD_AT_START)
  list(GET names 0 name)
  string(APPEND text "
define internal void @load() comdat(${group}) {
  call ptr @sateen_find_function(ptr @path, ptr @name.${name})
  ret void
}
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 101, ptr @load, ptr @${name}}]
")
endif()
file(WRITE ${OUTPUT} "${text}")
