"""Writes model.tflite, which adds two INT8 tensors."""

from pathlib import Path

import flatbuffers
from ai_edge_litert import schema_py_generated as schema


def tensor(name):
    return schema.TensorT(
        name=name,
        shape=[1, 2, 2, 1],
        type=schema.TensorType.INT8,
        quantization=schema.QuantizationParametersT(scale=[1.0], zeroPoint=[0]),
    )


def write_model():
    addition = schema.OperatorT(
        inputs=[0, 1],
        outputs=[2],
        builtinOptionsType=schema.BuiltinOptions.AddOptions,
        builtinOptions=schema.AddOptionsT(),
    )
    graph = schema.SubGraphT(
        name="main",
        tensors=[tensor("left"), tensor("right"), tensor("sum")],
        inputs=[0, 1],
        outputs=[2],
        operators=[addition],
    )
    model = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(builtinCode=schema.BuiltinOperator.ADD)],
        subgraphs=[graph],
        buffers=[schema.BufferT()],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    Path("model.tflite").write_bytes(builder.Output())


if __name__ == "__main__":
    write_model()
