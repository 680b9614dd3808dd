import os
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

Path("font.ttf").write_bytes(ImageFont.load_default(24).font_bytes)
assert os.path.getsize("font.ttf") > 0

font = ImageFont.truetype("font.ttf", 24)
image = Image.new("L", (200, 60))
draw = ImageDraw.Draw(image)
draw.text((0, 0), "Puppy", font=font, fill=255)
_, _, ink_right, ink_bottom = image.getbbox()


def assert_fits_the_ink(width, height):
    assert 0 <= width - ink_right <= 2
    assert height == ink_bottom


assert_fits_the_ink(*font.getsize("Puppy"))
assert_fits_the_ink(*draw.textsize("Puppy", font=font))
assert_fits_the_ink(font.getsize("Puppy")[0], draw.textsize("Puppy", font)[1])
