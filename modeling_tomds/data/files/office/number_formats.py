"""A cell's value as a spreadsheet shows it: 0.15 may be "15%", and 450 may be "$450.00"."""

import datetime
import re
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[[^\]]*\]|[_*]."  # colours and padding
    r"|(?P<digits>General|[#0?][#0?,.]*|\.[#0?]+)|(?P<sign>.)"
)
_NOT_PLAIN = re.compile(r"[#0?]E[-+]|[#?]/|\[[<>=]|@", re.I)  # exponents, fractions and conditions are given in full


def stored_as_displayed(number: str, pattern: str) -> str:
    """For a chart's figures, which its XML has as text."""
    with suppress(ValueError, OverflowError):
        return displayed(from_excel(float(number)) if is_date_format(pattern) else float(number), pattern)
    return number


def displayed(value: object, pattern: str) -> str:
    if isinstance(value, datetime.datetime):
        has_day = "d" in pattern.lower() or "y" not in pattern.lower()
        return value.isoformat(" ").removesuffix(":00").removesuffix(" 00:00") if has_day else f"{value:%Y-%m}"
    if isinstance(value, datetime.time):
        return value.isoformat("seconds").removesuffix(":00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    return _number(value, pattern)


def _number(value: float, pattern: str) -> str:
    sections = pattern.split(";")
    section = sections[1] if value < 0 and len(sections) > 1 else sections[0]
    tokens = list(_TOKEN.finditer(section))
    if _NOT_PLAIN.search(section) or sum(bool(token["digits"]) for token in tokens) != 1:
        return f"{value:.15g}"
    number = Decimal(f"{abs(value):.15g}") * 100 ** sum(token["sign"] == "%" for token in tokens)
    text = "".join(_digits(number, each[0]) if each["digits"] else "".join(each.groups("")) for each in tokens).strip()
    return "-" + text.strip("()-") if value < 0 else text  # brackets or red would not say "minus" in a sentence


def _digits(number: Decimal, pattern: str) -> str:
    if pattern == "General":
        return f"{number.normalize():f}"
    shown = pattern.rstrip(",")
    whole, _, fraction = shown.partition(".")
    number /= 1000 ** (len(pattern) - len(shown))
    rounded = number.quantize(Decimal(10) ** -len(fraction), ROUND_HALF_UP, Context(prec=700))
    return f"{rounded:,f}" if "," in whole else f"{rounded:f}".zfill(whole.count("0"))
