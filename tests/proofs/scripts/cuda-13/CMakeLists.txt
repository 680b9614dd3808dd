cmake_minimum_required(VERSION 3.24)
project(kernel CUDA)
add_library(kernel OBJECT kernel.cu)
target_compile_options(kernel PRIVATE --keep --keep-dir=${CMAKE_SOURCE_DIR}/kept)
