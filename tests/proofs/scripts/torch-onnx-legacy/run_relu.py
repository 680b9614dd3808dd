import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession("model.onnx", providers=["CPUExecutionProvider"])
(result,) = session.run(None, {"values": np.array([-1, 2], np.float32)})
assert result.tolist() == [0, 2]
