find_library(BOOST_CONTEXT NAMES libboost_context.a boost_context REQUIRED)

# Apart, since the monitor takes these, and must not get the debugger's symbols with them.
set(description allotment.cpp description.cpp machine.cpp mapping.cpp placement.cpp settings.cpp topology.cpp)
add_library(sateen_cpu_description STATIC ${description})
target_link_libraries(sateen_cpu_description PUBLIC sateen_driver_common sateen_image sateen_support)
build_in_batches(sateen_cpu_description 0)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${description})
add_library(sateen_cpu_driver STATIC ${sources})
target_link_libraries(sateen_cpu_driver PUBLIC sateen_cpu_description PRIVATE ${BOOST_CONTEXT})
target_link_libraries(sateen_drivers INTERFACE sateen_cpu_driver)
build_in_batches(sateen_cpu_driver 9)
