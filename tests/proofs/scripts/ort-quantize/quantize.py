import numpy as np
import onnx
import onnxruntime
from onnxruntime.quantization import QuantType, quantize_dynamic, quantize_static
from tiny_onnx import write_model

IMAGE = np.ones((1, 3, 2, 2), np.float32)


class Samples:
    def __init__(self):
        self.left = [{"image": IMAGE}]

    def get_next(self):
        return self.left.pop() if self.left else None


write_model()
quantize_dynamic("model.onnx", "0.onnx", optimize_model=False, weight_type=QuantType.QUInt8)
quantize_dynamic("model.onnx", "1.onnx", activation_type=QuantType.QUInt8)
quantize_static(
    "model.onnx",
    "2.onnx",
    Samples(),
    optimize_model=True,
    activation_type=QuantType.QUInt8,
    reduce_range=True,  # or the sums overflow on some CPUs
)

for path in ("0.onnx", "1.onnx", "2.onnx"):
    assert any("Quantize" in node.op_type for node in onnx.load(path).graph.node)
    (result,) = onnxruntime.InferenceSession(path).run(None, {"image": IMAGE})
    assert np.allclose(result, 3, atol=0.1)

# quantize_static still has activation_type, whose default is signed.
types = {each.name: each.data_type for each in onnx.load("2.onnx").graph.initializer}
assert types["image_zero_point"] == onnx.TensorProto.UINT8
