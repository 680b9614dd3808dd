#!/bin/bash -e
source toolkit.sh
mkdir short long
nvcc --keep --keep-dir short -c kernel.cu -arch=sm_101
nvcc --keep --keep-dir long -c kernel.cu -gencode arch=compute_101,code=sm_101
test "$(built_for short)" = sm_110
test "$(built_for long)" = sm_110
