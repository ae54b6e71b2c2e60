"""Characters in the Symbol and Wingdings fonts, where the code of "m" draws "µ"."""

_PRIVATE_BLOCK = 0xF000  # Office and PDF files often add this to a symbol's code
_SYMBOL_FROM_32 = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
_SYMBOL_FROM_160 = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_SYMBOL = dict(enumerate(_SYMBOL_FROM_32, 32)) | dict(enumerate(_SYMBOL_FROM_160, 160))
_WINGDINGS = dict(zip(b"\x20\x6f\xa8\xfb\xfc\xfd\xfe\xdf\xe0\xe1\xe2\xe7\xe8", " ☐☐✗✓☒☑←→↑↓←→", strict=True))


def in_font(text: str, font: str) -> str:
    """A picture with no meaning in a sentence becomes a bullet."""
    font = font.lower()
    if "symbol" in font and "segoe" not in font:
        table = _SYMBOL
    elif "dings" in font:
        table = _WINGDINGS if font.endswith(("wingdings", "regular")) else {}
    else:
        return text
    codes = (ord(character) - _PRIVATE_BLOCK * is_private(character) for character in text)
    return "".join(table.get(code, "•") if code < 256 else chr(code) for code in codes)


def is_private(character: str) -> bool:
    return _PRIVATE_BLOCK <= ord(character) < _PRIVATE_BLOCK + 256
