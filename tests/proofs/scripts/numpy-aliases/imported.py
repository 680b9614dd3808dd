from numpy import float as real
from numpy import zeros

assert zeros(2, dtype=real).dtype.name == "float64"
