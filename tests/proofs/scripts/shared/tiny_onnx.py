"""Writes model.onnx: a convolution that sums three channels, and a ReLU. Its size is open."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def write_model(shape=("batch", 3, "height", "width")):
    nodes = [
        helper.make_node("Conv", ["image", "weights"], ["sums"], name="conv", kernel_shape=[1, 1]),
        helper.make_node("Relu", ["sums"], ["result"], name="relu"),
    ]
    graph = helper.make_graph(
        nodes,
        "channel_sums",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("result", TensorProto.FLOAT, [shape[0], 4, *shape[2:]])],
        [numpy_helper.from_array(np.ones((4, 3, 1, 1), np.float32), "weights")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, "model.onnx")


if __name__ == "__main__":
    write_model()
