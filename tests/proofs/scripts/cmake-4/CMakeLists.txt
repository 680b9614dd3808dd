cmake_minimum_required(VERSION 2.8.12)
project(old NONE)
add_custom_target(copy ALL ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/CMakeLists.txt built.txt)
install(FILES ${CMAKE_BINARY_DIR}/built.txt DESTINATION .)
