import numpy as np
import onnxruntime
import torch

model = torch.nn.ReLU().eval()
values = torch.tensor([-1.0, 2.0])

torch.onnx.export(model, (values,), "0.onnx", example_outputs=model(values))
torch.onnx.export(model, (values,), "1.onnx", enable_onnx_checker=True)
torch.onnx.export(model, (values,), "2.onnx", strip_doc_string=True)
torch.onnx.export(model, (values,), "3.onnx", _retain_param_name=True)
torch.onnx.export(model, (values,), "4.onnx", use_external_data_format=False)

for number in range(5):
    session = onnxruntime.InferenceSession(f"{number}.onnx")
    (result,) = session.run(None, {session.get_inputs()[0].name: values.numpy()})
    assert np.array_equal(result, [0, 2])
