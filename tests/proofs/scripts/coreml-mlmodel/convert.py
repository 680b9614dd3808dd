import coremltools as ct
from coremltools.converters.mil import Builder


@Builder.program(input_specs=[Builder.TensorSpec(shape=(1, 4))])
def program(values):
    return Builder.relu(x=values)


model = ct.convert(program)
model.save("model.mlmodel")

# Only macOS can run the model.
(layer,) = ct.utils.load_spec("model.mlmodel").neuralNetwork.layers
assert layer.activation.HasField("ReLU")
