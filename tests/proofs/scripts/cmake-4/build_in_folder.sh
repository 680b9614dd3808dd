#!/bin/bash -e
mkdir build
cd build
cmake -DCMAKE_BUILD_TYPE=Release ..
make
cmp ../CMakeLists.txt built.txt
