from numpy import Inf, product

assert product([2, 3]) == 6
assert float("inf") == Inf
