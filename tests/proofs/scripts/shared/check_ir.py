"""check_ir.py XML WEIGHT_TYPE [SHAPE]: runs a converted model.onnx, and checks how it is stored."""

import sys
from xml.etree import ElementTree

import numpy as np
import openvino

path, weight_type, *shape = sys.argv[1:]
layers = ElementTree.parse(path)
assert layers.find(".//layer[@type='Const']/data").get("element_type") == weight_type
if shape:
    assert [layers.find(".//layer[@type='Parameter']/data").get("shape")] == shape

model = openvino.Core().compile_model(path, "CPU")
assert np.all(model(np.ones((1, 3, 8, 8), np.float32))[0] == 3)
