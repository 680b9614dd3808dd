from PIL import Image

image = Image.effect_mandelbrot((32, 32), (-2, -1, 1, 1), 50)
size = (11, 11)

# These are the numbers that the old names stood for.
assert image.resize(size, Image.ANTIALIAS) == image.resize(size, 1)
assert image.resize(size, Image.LINEAR) == image.resize(size, 2)
assert image.resize(size, Image.CUBIC) == image.resize(size, 3)
