import onnx
import torch

torch.onnx.export(torch.nn.ReLU().eval(), torch.ones(2), "model.onnx")
assert [node.op_type for node in onnx.load("model.onnx").graph.node] == ["Relu"]
