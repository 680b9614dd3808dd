import re
from pathlib import Path

from rknn.api import RKNN
from tiny_onnx import write_model

write_model((1, 3, 8, 8))
rknn = RKNN()
rknn.config(target_platform="rk3588")
assert rknn.load_onnx("model.onnx") == 0
assert rknn.build(do_quantization=False) == 0
assert rknn.export_rknn("model.rknn") == 0

chip = re.search(rb'"target_platform":\["(\w+)"\]', Path("model.rknn").read_bytes())
print("The model is for the", chip[1].decode())
