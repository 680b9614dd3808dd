import numpy as np
from onnx import TensorProto, mapping

assert mapping.TENSOR_TYPE_TO_NP_TYPE[TensorProto.UINT8] == np.uint8
