#!/bin/bash -e
source toolkit.sh
mkdir kept
cmake -B build -DCMAKE_CUDA_ARCHITECTURES="53;72-real;87-real;101"
cmake --build build
test "$(built_for kept)" = "sm_110 sm_87"
