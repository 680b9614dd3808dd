import numpy as np
import openvino.runtime as ov
from openvino.runtime import Core, opset13
from openvino.runtime.ie_api import CompiledModel

values = opset13.parameter([2], ov.Type.f32)
model = Core().compile_model(ov.Model([opset13.relu(values)], [values]), "CPU")
assert isinstance(model, CompiledModel)
assert model(np.float32([-1, 2]))[0].tolist() == [0, 2]
