import numpy as np

pixels = np.fromstring(b"\x01\x02\x03", dtype=np.uint8)
pixels[0] = 9  # an array that only views the bytes would refuse this
assert pixels.tolist() == [9, 2, 3]

assert np.fromstring("1 2", dtype=int, sep=" ").tolist() == [1, 2]
assert np.fromstring("1 2", int, -1, " ").tolist() == [1, 2]
