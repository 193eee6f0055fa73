"""Units of measure: each name's dimension, and its size in that dimension's base unit."""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    scale: float = 1.0
    offset: float = 0.0


_TABLE = {
    "mm millimeter millimetre": Unit("length", 1e-3),
    "cm centimeter centimetre": Unit("length", 1e-2),
    "m meter metre": Unit("length"),
    "km kilometer kilometre": Unit("length", 1e3),
    "inch inches": Unit("length", 0.0254),
    "ft foot feet": Unit("length", 0.3048),
    "yd yard": Unit("length", 0.9144),
    "mi mile": Unit("length", 1609.344),
    "mcg μg microgram": Unit("mass", 1e-6),
    "mg milligram": Unit("mass", 1e-3),
    "g gram gramme": Unit("mass"),
    "kg kilo kilogram": Unit("mass", 1e3),
    "tonne": Unit("mass", 1e6),
    "oz ounce": Unit("mass", 28.3495),
    "lb": Unit("mass", 453.592),
    "ml milliliter millilitre": Unit("volume", 1e-3),
    "l liter litre": Unit("volume"),
    "tsp teaspoon": Unit("volume", 0.005),
    "tbsp tablespoon": Unit("volume", 0.015),
    "millisecond": Unit("time", 1e-3),
    "sec second": Unit("time"),
    "min minute": Unit("time", 60),
    "h hr hour": Unit("time", 3600),
    "day": Unit("time", 86_400),
    "week": Unit("time", 604_800),
    "month": Unit("time", 2_629_800),
    "yr year": Unit("time", 31_557_600),
    "decade": Unit("time", 315_576_000),
    "kph": Unit("speed"),
    "mph": Unit("speed", 1.609344),
    "kb kilobyte": Unit("data", 1e3),
    "mb megabyte": Unit("data", 1e6),
    "gb gigabyte": Unit("data", 1e9),
    "tb terabyte": Unit("data", 1e12),
    "c celsius centigrade": Unit("temperature"),
    "f fahrenheit": Unit("temperature", 5 / 9, -160 / 9),
    "kelvin": Unit("temperature", 1, -273.15),
    "% percent": Unit("share", 0.01),
    "$ usd dollar": Unit("dollars"),
    "cent": Unit("dollars", 0.01),
    "€ eur euro": Unit("euros"),
    "£ gbp": Unit("sterling"),
    "¥ yen": Unit("yen"),
    "₹ inr rupee": Unit("rupees"),
    "bc bce": Unit("era", -1),
    "ad ce": Unit("era"),
}
UNITS = {
    name + plural: unit
    for names, unit in _TABLE.items()
    for name in names.split()
    for plural in (("", "s") if len(name) > 1 else ("",))
}
CURRENCY_SIGNS = frozenset("$€£¥₹")
CURRENCIES = {name: UNITS[name] for name in (*CURRENCY_SIGNS, "usd", "eur", "gbp", "inr")} | {"rs": UNITS["inr"]}
"""The names that may stand before their amount."""
MONEY = tuple({unit.dimension for unit in CURRENCIES.values()})
DOSES = (UNITS["mcg"], UNITS["mg"], UNITS["ml"])
