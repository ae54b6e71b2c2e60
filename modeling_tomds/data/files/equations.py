"""Equations on one line, from the MathML of web pages and the Office Math of Word and PowerPoint."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from tomds.data.files.markup import one_line

# Each `{}` is one part of the element, in order, and is bracketed if it is more than one term.
_MATHML = {
    "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "munder": "{}_{}", "munderover": "{}_{}^{}",
    "mfrac": "{}/{}", "mroot": "{}^(1/{})",
}  # fmt: skip
_OFFICE = {
    "sSup": "{}^{}", "sSub": "{}_{}", "sSubSup": "{}_{}^{}", "sPre": "_{}^{} {}", "f": "{}/{}", "limLow": "{}_{}",
    "limUpp": "{}^{}", "func": "{} {}",
}  # fmt: skip
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "m": "; ", "mr": ", ", "eqArr": "; ", "oMathPara": "; "}
_UNSEEN = ("annotation", "annotation-xml", "mphantom", "del")
_COMPOUND = re.compile("[/^_√]")
_TERM = re.compile(r"[-−]?(?:[\d.]+|[^\W\d]+|\S)|\([^()]*\)")


def equation(element: Any) -> str:
    return one_line(_linear(element))


def _linear(element: Any) -> str:
    name = _name(element)
    if not len(element):
        return element.text or ""
    parts = [_linear(child) for child in element if not (_name(child) in _UNSEEN or _name(child).endswith("Pr"))]
    if (template := _MATHML.get(name) or _OFFICE.get(name)) and template.count("{}") == len(parts):
        return template.format(*map(_term, parts))
    if name == "msqrt":
        return "√" + _term("".join(parts))
    if name == "rad" and len(parts) == 2:
        return f"{_term(parts[1])}^(1/{parts[0]})" if parts[0] else "√" + _term(parts[1])
    if name == "nary" and len(parts) == 3:
        limits = "".join(sign + _term(part) for sign, part in zip("_^", parts, strict=False) if part)
        return f"{_setting(element, 'chr', '∫')}{limits} {parts[2]}"
    if name == "d":
        inside = _setting(element, "sepChr", "|").join(parts)
        return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
    if name == "mfenced":
        return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
    if name in _SEPARATORS:
        return _SEPARATORS[name].join(parts)
    return "".join(_spaced(parts))


def _name(element: Any) -> str:
    return re.split("[}:]", element.tag)[-1] if isinstance(element.tag, str) else "del"


def _spaced(parts: list[str]) -> Iterator[str]:
    """A space keeps 1 1/2 from being 11/2, and x^2 y from being x^2y."""
    for before, part in pairwise(["", *parts]):
        touches = before[-1:].isalnum() and part[:1].isalnum()
        yield " " + part if touches and _COMPOUND.search(before + part) else part


def _term(text: str) -> str:
    text = text.strip()
    return text if _TERM.fullmatch(text) else f"({text})"


def _setting(element: Any, name: str, default: str) -> str:
    setting = element.find(f"{{*}}{_name(element)}Pr/{{*}}{name}")
    return default if setting is None else next(iter(setting.values()), default)
