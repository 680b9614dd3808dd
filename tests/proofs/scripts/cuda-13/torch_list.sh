#!/bin/bash -e
source toolkit.sh
export TORCH_CUDA_ARCH_LIST="5.3;7.2;8.7+PTX"
flags=$("$OTHER_PYTHON" -c 'from torch.utils import cpp_extension as e; print(*e._get_cuda_arch_flags())')
nvcc --keep -c kernel.cu $flags
test "$(built_for .)" = sm_87
