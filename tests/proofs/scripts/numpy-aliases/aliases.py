import numpy as np

assert np.zeros(2, dtype=np.float).dtype.name == "float64"
assert np.array([2.7]).astype(np.int).tolist() == [2]
assert np.array([[1], "a"], dtype=np.object).tolist() == [[1], "a"]
assert np.array([12], dtype=np.str).tolist() == ["12"]
assert np.complex(1, 2) == 1 + 2j
assert np.unicode(12) == "12"
