import math

import numpy as np

assert np.zeros(1, np.float_).dtype.name == "float64"
assert np.zeros(1, np.complex_).dtype.name == "complex128"
assert np.array(["a"], np.string_).tolist() == [b"a"]
assert np.array([b"a"], np.unicode_).tolist() == ["a"]
assert np.int0([2.7]).tolist() == [2]
assert np.bool8([2, 0]).tolist() == [True, False]

assert math.inf == np.Inf
assert math.inf == np.Infinity
assert math.inf == np.infty
assert math.inf == np.PINF
assert -math.inf == np.NINF
# Without parentheses, the minus would apply to the square.
assert math.inf == np.NINF**2
assert math.isnan(np.NaN)
assert math.isnan(np.NAN)

assert np.product([2, 3, 4]) == 24
assert np.cumproduct([2, 3, 4]).tolist() == [2, 6, 24]
assert np.round_(1.26, 1) == 1.3
assert np.alltrue([[1, 0], [1, 1]], axis=1).tolist() == [False, True]
assert np.sometrue([[1, 0], [0, 0]], axis=1).tolist() == [True, False]
assert (np.mat([[1, 2], [3, 4]]) ** 2).tolist() == [[7, 10], [15, 22]]
assert np.row_stack([[1, 2], [3, 4]]).tolist() == [[1, 2], [3, 4]]
assert np.trapz([1, 2, 3]) == 4
