import numpy as np
import tflite_runtime.interpreter as tflite
from tflite_runtime.interpreter import Interpreter
from tiny_tflite import write_model

write_model()
for interpreter in (Interpreter("model.tflite"), tflite.Interpreter(model_path="model.tflite")):
    interpreter.allocate_tensors()
    for each in interpreter.get_input_details():
        interpreter.set_tensor(each["index"], np.full(each["shape"], 21, np.int8))
    interpreter.invoke()
    (output,) = interpreter.get_output_details()
    assert interpreter.get_tensor(output["index"]).ravel().tolist() == [42] * 4
