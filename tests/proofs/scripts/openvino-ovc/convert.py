import numpy as np
import openvino as ov
from openvino.tools.mo import convert_model
from tiny_onnx import write_model

write_model()
model = convert_model("model.onnx", input_shape=[1, 3, 8, 8])
assert list(model.input().shape) == [1, 3, 8, 8]
assert np.all(ov.compile_model(model, "CPU")(np.ones((1, 3, 8, 8), np.float32))[0] == 3)
