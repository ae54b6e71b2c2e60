"""What to say about a summary that is empty, and about the documents that gave it nothing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from tomds.data.files import FileText
from tomds.errors import OptionError, TomdsError
from tomds.result import Result, Status, Unused

EXPLANATIONS: dict[Status, str] = {
    "limit_too_small": "No sentence fits in so few words.",
    "nothing_relevant": "The documents say nothing about this topic.",
    "no_text": "The documents hold no text to summarize.",
    "unsupported_language": "The documents are not in English, the only language that is supported.",
}
NO_ANSWER: dict[Status, str] = {
    "limit_too_small": "No answer: no sentence fits in so few words.",
    "nothing_relevant": "No answer: it says nothing about this topic.",
    "no_text": "No answer: it holds no text.",
    "unsupported_language": "No answer: it is not in English.",
}
TOO_FEW_WORDS = OptionError("No sentence fits in so few words", "max-words", "raise")
UNUSABLE_INPUT = ("no_text", "unsupported_language")

NAMED_FILES = 10
NAMED_IN_ONE_FILE = 3

# Those that a user can least expect come first. A baseline gives no reason.
_REASONS: dict[Unused | None, str] = {
    "not_english": "not in English",
    "no_text": "no text",
    None: "no English prose that the others lack",
    "off_topic": "off the topic",
    "duplicate": "repeats another document",
    "not_chosen": "other passages were chosen",
}


def document_names(documents: Sequence[FileText]) -> list[str]:
    """A file's name, with the place where the document starts if the file holds several."""
    counts = Counter(document.file for document in documents)
    return [document.place(0, 1) if counts[document.file] > 1 else document.file for document in documents]


def unused_notes(result: Result, documents: Sequence[FileText]) -> list[str]:
    """One line for each reason. An answer for each document has its own notes."""
    if "documents" in result or result["status"] in UNUSABLE_INPUT:
        return []
    groups: dict[Unused | None, dict[str, list[str]]] = {reason: defaultdict(list) for reason in _REASONS}
    for document, name, counts in zip(documents, document_names(documents), result["coverage"], strict=True):
        if counts.get("unused") or not counts["paragraphs"]:
            groups[counts.get("unused")][document.file].append(name)
    totals = Counter(document.file for document in documents)
    notes = []
    for reason, files in groups.items():
        if parts := [_part_of(file, names, totals[file]) for file, names in files.items()]:
            notes.append(f"Not used ({_REASONS[reason]}): {_listed(parts)}")
    return notes


def skipped_notes(skipped: Mapping[str, TomdsError]) -> list[str]:
    """One line for each cause, without advice on options, which a page's reader does not have."""
    groups = defaultdict(list)
    for file, error in skipped.items():
        groups[error.cause if isinstance(error, OptionError) else str(error)].append(file)
    return [f"Skipped ({cause}): {_listed(files)}" for cause, files in groups.items()]


def _part_of(file: str, names: Sequence[str], total: int) -> str:
    return "; ".join(names) if len(names) <= NAMED_IN_ONE_FILE else f"{len(names):,} of the {total:,} in {file}"


def _listed(files: Sequence[str]) -> str:
    if len(files) > NAMED_FILES:
        files = [*files[: NAMED_FILES - 1], f"and {len(files) - NAMED_FILES + 1:,} more files"]
    return "; ".join(files)
