import os
import subprocess

import torch

model = torch.nn.ReLU().eval()
torch.onnx.export(model, torch.ones(2), "model.onnx", input_names=["values"], opset_version=18)
subprocess.run([os.environ["OTHER_PYTHON"], "run_relu.py"], check=True)
