import numpy as np
import openvino
from tiny_onnx import write_model

write_model()
model = openvino.runtime.Core().compile_model("model.onnx", "CPU")
assert np.all(model(np.ones((1, 3, 8, 8), np.float32))[0] == 3)
