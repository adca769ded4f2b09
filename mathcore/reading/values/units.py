"""The units that people write after a number, by what they measure."""

import re
from collections.abc import Sequence

from mathcore.errors import quoted
from mathcore.reading.values.number_forms import CURRENCY

# Each word is a unit, with its other spellings after equals signs.
_UNITS = {
    "length": "nm µm mm cm m=metre=metres=meter=meters km in=inch=inches ft=foot=feet "
    "yd=yard=yards mi=mile=miles",
    "mass": "µg mg g=gram=grams kg oz=ounce=ounces lb=lbs=pound=pounds tonne=tonnes ton=tons",
    "time": "ms s=sec=secs=second=seconds min=mins=minute=minutes h=hr=hrs=hour=hours day=days "
    "week=weeks month=months yr=yrs=year=years",
    "volume": "ml=mL=cm³ cl l=L=litre=litres=liter=liters gal=gallon=gallons m³",
    "area": "cm² m² km² ft² ha acre=acres",
    "speed": "mph kph=km/h m/s",
    "temperature": "°=degrees °C °F K",
    "money": "$=dollar=dollars=USD cent=cents pence rupees=Rs=Rs.=INR=₹ €=euro=euros=EUR £=GBP",
    "energy": "J kJ cal=calories kcal kWh",
    "power": "W kW",
    "pressure": "Pa kPa MPa psi mmHg",
    "concentration": "ppm mg/dL=mg/dl mg/L",
    "score": "points=pts=marks=units",
    **{unit: unit for unit in ("V", "N", "Hz", "dB", "bpm", "mpg")},
}
_KNOWN = {
    spelling: (measure, unit)
    for measure, units in _UNITS.items()
    for unit in units.split()
    for spelling in unit.split("=")
}
SCALES = {
    **dict.fromkeys(("k", "thousand"), 10**3),
    **dict.fromkeys(("lakh", "lakhs", "Lakh", "Lakhs", "lac", "lacs"), 10**5),
    **dict.fromkeys(("crore", "crores", "Crore", "Crores"), 10**7),
    **dict.fromkeys(("M", "mn", "million", "millions"), 10**6),
    **dict.fromkeys(("bn", "billion", "billions"), 10**9),
}


def measure_of(unit: str) -> str:
    """What a unit measures, or nothing if it is not known.

    >>> measure_of("cm"), measure_of("€"), measure_of("apples")
    ('length', 'money', '')
    """
    return "money" if re.fullmatch(CURRENCY, unit) else _KNOWN.get(unit, ("",))[0]


def same_unit(one: str, other: str) -> bool:
    return _KNOWN.get(one, one) == _KNOWN.get(other, other)


def unit_notices(units: Sequence[str]) -> list[str]:
    listed = ", ".join(map(quoted, dict.fromkeys(filter(None, units))))
    return [f"The unit {listed} is dropped from each number."] if listed else []
