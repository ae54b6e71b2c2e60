"""Undoes the spaces that tensor2tensor puts around every punctuation mark."""

import re

_LONGEST_QUOTATION = 600  # characters; keeps one stray mark from turning all later quotations inside out

# Applied in order. Stock detokenizers expect "n't" and "u.s." to be whole tokens, which they are not here.
_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\w) ' (?=(?:s|t|d|m|ll|re|ve)\b)|(?<=\b[odl]) ' (?=\w)", "\0"),  # didn't, o'neill; no quotation marks
        (r"(?<![\w\0])([a-z]) \. (?=[a-z] \.)", r"\1."),  # u.s.
        (r"(?<=\d)(?<!\d{4}) \. (?=\d)", "."),  # 3.5, but a year ends its sentence
        (r"(?<=\d)(?<!\d{4}) , (?=\d{3}\b)", ","),
        (r"(?<=\d) : (?=\d\d\b)", ":"),
        (r" : / / ", "://"),
        (r"(?<=\bwww) \. |(?<=\w) \. (?=(?:com|org|edu|gov)\b)", "."),
        (r"(?<=[\w.]) ([-/_@]) (?=\w)", r"\1"),
        (rf'" ([^"]{{1,{_LONGEST_QUOTATION}}}) "', r'"\1"'),
        (rf"(?:(?<!s )'|'(?= [^']{{0,40}}[^s'] ')) ([^']{{1,{_LONGEST_QUOTATION}}}) '", r"'\1'"),  # after s, if short
        (r"(?<=s) '(?= |$)", "'"),  # the traders' union
        (r" (?=[.,;:!?%)\]}])|(?<=[(\[{$#]) ", ""),
        ("\0", "'"),
    )
]


def close_up(text: str) -> str:
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    return text.strip()
