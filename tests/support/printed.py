"""Every example's address, and a reading of printed arithmetic that shares no code with the site.

Each format is first spelt as Python, which mpmath then evaluates.
"""

import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import mpmath

from webapp.lessons import catalogue

_NAMES = {
    "n": mpmath.mpf,
    "sqrt": mpmath.sqrt,
    "ln": mpmath.ln,
    "exp": mpmath.exp,
    "log2": lambda x: mpmath.log(x, 2),
    "Φ": mpmath.ncdf,
    "Γ": mpmath.gamma,
    "e": mpmath.e,
    "π": mpmath.pi,
}
_NUMBER = r"\d+(?:\.\d+)?(?:E-?\d+)?"
_SPELLING = str.maketrans("−×·⋅[]⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-***()-0123456789", "\u00a0")
_COMMANDS = {"cdot": "*", "times": "*", "approx": "≈", "pm": "±", "pi": "π", "Phi": "Φ"}
_COMMANDS |= {"Gamma": "Γ", "left": "", "right": "", "qquad": ";", "quad": ";"}


def example_addresses():
    lessons = catalogue.lessons_and_choices()
    pairs = ((each.path, urlencode(e.query, doseq=True)) for each in lessons for e in each.examples)
    return list(dict.fromkeys(pairs))


def from_text(text):
    text = re.sub(r" × 10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"E\1", text)
    return re.sub(r" {4,}", ";", text).replace("√", " sqrt").replace("log_2", "log2")


def from_latex(latex):
    latex = re.sub(r"\{(-?[\d.]+) \\times 10\^\{(-?\d+)\}\}", r"{\1E\2}", latex)
    latex = re.sub(r"\\text\{([^{}]*)\}", r" \1 ", latex).replace(r"\log_2", " log2")
    latex = re.sub(r"\\[,; ]", " ", latex)
    latex = re.sub(r"\\([a-zA-Z]+)", lambda m: f" {_COMMANDS.get(m[1], m[1])} ", latex)
    # From the inside out: braces become brackets where they hold an argument, and otherwise go.
    while group := re.search(r"(frac *⟨[^⟨⟩]*⟩ *|frac *|sqrt *|[\^_])?\{([^{}]*)\}", latex):
        before, inside = group[1] or "", group[2]
        if "⟨" in before:
            spelt = f"(({before.split('⟨')[1].strip(' ⟩')})/({inside}))"
        elif before.startswith("frac"):
            spelt = f"frac⟨{inside}⟩"
        else:
            spelt = f"{before}({inside})" if before else inside
        latex = latex[: group.start()] + spelt + latex[group.end() :]
    return latex


def from_html(markup):
    def spelt(element):
        parts = [spelt(child) for child in element]
        if element.get("class") == "scientific":
            return f"{parts[0]}E{element[2][1].text}"
        if element.tag == "mfrac" and not element.get("linethickness"):
            return f"(({parts[0]})/({parts[1]}))"
        if element.tag == "msup":
            return f"{parts[0]}^({parts[1]})"
        if element.tag == "msqrt":
            return f" sqrt({''.join(parts)})"
        if parts == [" log ", "2"]:
            return " log2"
        if element.tag in ("mi", "mo", "mtext") and not parts:
            return f" {element.text or ''} "
        known = element.tag in ("math", "span", "mrow", "mn", "mtext", "mspace", "mtr", "mtd")
        known |= element.get("class", "").startswith("lines")
        return (element.text or "") + "".join(parts) if known else "?"

    markup = str(markup).replace(" class=bar", "")
    return ";".join(map(spelt, ElementTree.fromstring(f"<p>{markup}</p>")))


def _value(side):
    """None, if it is not all numbers."""
    python = re.sub(rf"(?<![\w.]){_NUMBER}", r"n('\g<0>')", side.replace("^", "**"))
    python = re.sub(r"\b(ln|log2) *(n\('[^']*'\)(/n\('\d+'\))?)", r"\1(\2)", python)
    python = re.sub(r"(?<=[)π]) *(?=[(a-zΦΓπ])", "*", python).strip()
    if not re.fullmatch(rf"(n\('{_NUMBER}'\)|sqrt|ln|exp|log2|[-+*/() ΦΓπe])+", python):
        return None
    try:
        return +eval(python, {"__builtins__": {}}, _NAMES)
    except (SyntaxError, TypeError, NameError):
        return None


def sums(spelt):
    """Each calculation, its last sign, and its error in units of the result's last place."""
    for equation in spelt.translate(_SPELLING).split(";"):
        *sides, last = re.split("([=≈])", re.sub(r"bits *$", "", equation))
        ends = [end.replace(" ", "") for end in last.split("to")]
        if not all(re.fullmatch(f"-?{_NUMBER}", end) for end in ends):
            continue
        for side in sides[::2]:
            if side.count("(") != side.count(")") or ("±" in side) != (len(ends) == 2):
                continue
            for end, sign in zip(ends, "-+", strict=False):
                mantissa, _, power = end.partition("E")
                with mpmath.workdps(400):
                    unit = mpmath.mpf(10) ** (int(power or 0) - len(mantissa.partition(".")[2]))
                    value = _value(side.replace("±", sign))
                    if value is not None and not re.fullmatch(f" *-?{_NUMBER} *", side):
                        yield equation, sides[-1], float(abs(value - mpmath.mpf(end)) / unit)
