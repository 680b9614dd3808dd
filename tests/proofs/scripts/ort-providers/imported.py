import numpy as np
from onnxruntime import InferenceSession
from tiny_onnx import write_model

write_model()
(result,) = InferenceSession("model.onnx").run(None, {"image": np.ones((1, 3, 1, 1), np.float32)})
assert result.ravel().tolist() == [3, 3, 3, 3]
