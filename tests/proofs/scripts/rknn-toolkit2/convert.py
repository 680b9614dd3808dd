from pathlib import Path

import numpy as np
from rknn.api import RKNN
from tiny_onnx import write_model

image = np.ones((1, 3, 8, 8), np.float32)
np.save("image.npy", image)
Path("dataset.txt").write_text("image.npy\n")
write_model(image.shape)

rknn = RKNN()
rknn.config(target_platform="rk3588", reorder_channel="0 1 2")
rknn.config(target_platform="rk3588", batch_size=1)
rknn.config(target_platform=["rk3588"])
rknn.config(target_platform="rk3588", quantized_dtype="asymmetric_quantized-u8")
assert rknn.load_onnx("model.onnx") == 0
assert rknn.build(do_quantization=True, dataset="dataset.txt", pre_compile=True) == 0
assert rknn.export_rknn("model.rknn") == 0
assert Path("model.rknn").read_bytes().startswith(b"RKNN")

# Without a target, this is the toolkit's simulator.
assert rknn.init_runtime() == 0
(result,) = rknn.inference([image], data_format="nchw")
assert np.allclose(result, 3, atol=0.1)
