import numpy as np
import onnxruntime as ort
from tiny_onnx import write_model

write_model()
sessions = [
    ort.InferenceSession("model.onnx"),
    ort.InferenceSession("model.onnx", ort.SessionOptions()),
    # This one would fail if it got its providers twice.
    ort.InferenceSession("model.onnx", None, ["CPUExecutionProvider"]),
]
for session in sessions:
    (result,) = session.run(None, {"image": np.ones((1, 3, 1, 1), np.float32)})
    assert result.ravel().tolist() == [3, 3, 3, 3]
