#!/bin/bash -e
cmake --version
cmake -E make_directory build
cmake -S . -B build
cmake --build build
cmake --install build --prefix first
cmake -DCMAKE_INSTALL_PREFIX=second -P build/cmake_install.cmake
cmp CMakeLists.txt first/built.txt
cmp CMakeLists.txt second/built.txt
