import tensorflow as tf
from tflite_runs import result_of

# The recipe warns that sessions need this, and leaves it to the user.
tf.compat.v1.disable_eager_execution()

tf.logging.set_verbosity(tf.logging.ERROR)
tf.reset_default_graph()
values = tf.placeholder(tf.float32, [1, 2], name="values")
doubled = tf.multiply(values, tf.Variable([2.0, 2.0]), name="doubled")

options = tf.GPUOptions(allow_growth=True)
config = tf.ConfigProto(gpu_options=options)
session = tf.Session(config=config)
initializer = tf.global_variables_initializer()
session.run(initializer)
assert session.run(doubled, {values: [[1, 2]]}).tolist() == [[2, 4]]

graph = tf.get_default_graph().as_graph_def()
frozen = tf.graph_util.convert_variables_to_constants(session, graph, ["doubled"])
with tf.gfile.GFile("frozen.pb", "wb") as file:
    file.write(frozen.SerializeToString())
loaded = tf.GraphDef()
with tf.gfile.GFile("frozen.pb", "rb") as file:
    loaded.ParseFromString(file.read())
assert loaded.node[-1].name == "doubled"

from_file = tf.lite.TFLiteConverter.from_frozen_graph("frozen.pb", ["values"], ["doubled"])
from_file.inference_type = tf.lite.constants.FLOAT
from_session = tf.lite.TFLiteConverter.from_session(session, [values], [doubled])
toco = tf.lite.TocoConverter.from_frozen_graph("frozen.pb", ["values"], ["doubled"])


def main(_):
    for converter in (from_file, from_session, toco):
        assert result_of(converter.convert(), [1, 2]) == [2, 4]


tf.app.run(main)
