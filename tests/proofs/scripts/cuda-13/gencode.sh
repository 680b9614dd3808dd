#!/bin/bash -e
source toolkit.sh
nvcc --keep -c kernel.cu \
  -gencode arch=compute_53,code=sm_53 \
  -gencode=arch=compute_72,code=sm_72 \
  -gencode arch=compute_75,code=sm_75 \
  -gencode arch=compute_87,code=sm_87
test "$(built_for .)" = "sm_75 sm_87"
