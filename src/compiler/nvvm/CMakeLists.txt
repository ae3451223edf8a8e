add_library(sateen_nvvm STATIC dialect.cpp library.cpp translate.cpp)
target_link_libraries(sateen_nvvm PRIVATE sateen_frontend sateen_nvidia_backend sateen_llvm)

if(SATEEN_TOOLS)
  set(image ${PROJECT_BINARY_DIR}/lib/sateen/nvvm.image)
  add_custom_command(
    OUTPUT ${image}
    COMMAND sateen-cc -arch=sm_80 -rdc=true -fatbin -MD -MF functions.d ${CMAKE_CURRENT_SOURCE_DIR}/functions.cu -o ${image}
    DEPENDS functions.cu sateen-cc
    DEPFILE functions.d
    VERBATIM)
  add_custom_target(sateen_nvvm_functions ALL DEPENDS ${image})
endif()
build_in_batches(sateen_nvvm 0)
