"""The tokens that a summary can use if it keeps to its source's wording.

Scoring only these spares a quarter of each decoder step, and no other token would pass the `wording` check.
"""

from transformers import PreTrainedTokenizerBase

from tomds.summary.inputs import text_tokens
from tomds.text.words import STOP_WORDS

_FREE_WORDS = ("said", "said,", "asked", *sorted(STOP_WORDS), *'.,;:!?"', '."', '?"', '!"', ',"', '".', ").")


def wording_vocabulary(tokenizer: PreTrainedTokenizerBase, input_ids: list[int]) -> list[int]:
    """The input's tokens, and its words as they are spelled when they come to open a sentence or a quotation."""
    words = {*tokenizer.decode(input_ids, skip_special_tokens=True).split(), *_FREE_WORDS}
    words |= {word.strip('()",;:') for word in words} - {""}
    forms = [space + form for word in words for form in {word, word[0].upper() + word[1:]} for space in ("", " ")]
    return sorted({*input_ids, *(token for ids in text_tokens(tokenizer, forms)["input_ids"] for token in ids)})
