find_library(BOOST_CONTEXT libboost_context.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sateen_cpu_driver STATIC ${sources})
target_link_libraries(sateen_cpu_driver PUBLIC sateen_driver_common sateen_image sateen_support PRIVATE ${BOOST_CONTEXT})
target_link_libraries(sateen_drivers INTERFACE sateen_cpu_driver)
build_in_batches(sateen_cpu_driver 9)
