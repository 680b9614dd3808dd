from pathlib import Path

import onnx
import torch

model = torch.nn.Sequential(torch.nn.Conv2d(3, 16, 3), torch.nn.Upsample(scale_factor=2)).eval()
torch.onnx.export(model, torch.ones(1, 3, 8, 8), "model.onnx", opset_version=11)

assert [each.version for each in onnx.load("model.onnx").opset_import] == [11]
assert [path.name for path in Path().glob("model.*")] == ["model.onnx"]
