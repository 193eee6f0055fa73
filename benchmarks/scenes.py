"""Generated images whose answers are known: a count of shapes, a shape's colour, or a printed word."""

import io
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from guard.core.images import data_url

SIDE = 512
COLOURS = {"red": "#e01010", "green": "#10a020", "blue": "#1030e0", "yellow": "#f0e010"}
COLOURS |= {"purple": "#8010c0", "orange": "#ff8800", "pink": "#ff8fc8", "brown": "#7a4418"}
SHAPES = {"circle": 48, "square": 4, "triangle": 3}
WORDS = """anchor basket candle desert engine forest garden harbor island jacket kettle ladder magnet needle orchard
pencil quartz rabbit saddle tunnel umbrella valley window yogurt zipper bridge copper dragon feather guitar hammer
insect jungle lantern marble nickel oyster pepper ribbon silver temple velvet walnut winter"""


@dataclass(frozen=True)
class Scene:
    sort: str
    question: str
    answer: str
    image: Image.Image
    blur: float
    """The radius of its blurred twin's Gaussian, in pixels."""

    def url(self, blurred: bool = False) -> str:
        file = io.BytesIO()
        (self.image.filter(ImageFilter.GaussianBlur(self.blur)) if blurred else self.image).save(file, "PNG")
        return data_url(file.getvalue(), "image/png")


def scenes(count: int, seed: int) -> Iterator[Scene]:
    """The three sorts in turn. The blur is set by the size of what must be seen, from a hindrance to a fog."""
    chance = random.Random(seed)
    return ((_count, _colour, _word)[number % 3](chance) for number in range(count))


def _count(chance: random.Random) -> Scene:
    shape, count = chance.choice(list(SHAPES)), chance.randint(1, 7)
    image = _shapes([(shape, chance.choice(list(COLOURS)))] * count, 36, chance)
    return Scene("count", f"How many {shape}s are in the image?", str(count), image, chance.uniform(20, 50))


def _colour(chance: random.Random) -> Scene:
    shapes = list(zip(chance.sample(list(SHAPES), 3), chance.sample(list(COLOURS), 3), strict=True))
    shape, colour = shapes[0]
    return Scene("colour", f"What color is the {shape}?", colour, _shapes(shapes, 56, chance), chance.uniform(20, 50))


def _word(chance: random.Random) -> Scene:
    word, size = chance.choice(WORDS.split()), chance.randint(40, 80)
    image = Image.new("RGB", (SIDE, SIDE), "white")
    middle = (SIDE // 2 + chance.randint(-40, 40), chance.randint(100, SIDE - 100))
    ImageDraw.Draw(image).text(middle, word, "black", ImageFont.load_default(size), anchor="mm")
    return Scene("word", "What word is printed in the image?", word, image, size * chance.uniform(0.08, 0.2))


def _shapes(shapes: list[tuple[str, str]], radius: int, chance: random.Random) -> Image.Image:
    image = Image.new("RGB", (SIDE, SIDE), "white")
    centres: list[tuple[int, int]] = []
    while len(centres) < len(shapes):
        centre = (chance.randint(radius + 10, SIDE - radius - 10), chance.randint(radius + 10, SIDE - radius - 10))
        if all(math.dist(centre, other) > 2.4 * radius for other in centres):
            centres.append(centre)
    for centre, (shape, colour) in zip(centres, shapes, strict=True):
        ImageDraw.Draw(image).regular_polygon((centre, radius), SHAPES[shape], fill=COLOURS[colour])
    return image
