add_library(sateen_nvidia_driver STATIC device.cpp gates.cpp library.cpp module.cpp ptx_variables.cpp
            queue.cpp sharing.cpp)
target_link_libraries(sateen_nvidia_driver PUBLIC sateen_image sateen_support)
target_link_libraries(sateen_drivers INTERFACE sateen_nvidia_driver)
build_in_batches(sateen_nvidia_driver 0)
