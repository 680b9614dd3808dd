import tensorflow as tf
from tflite_runs import result_of

layers = [tf.keras.Input((2,)), tf.keras.layers.Dense(1, kernel_initializer="ones")]
tf.keras.Sequential(layers).save("model.h5")

converter = tf.lite.TFLiteConverter.from_keras_model_file("model.h5")
assert result_of(converter.convert(), [1, 2]) == [3]
