"""The pipeline's result for `--json`, with a file and a place added wherever it names a document."""

from collections.abc import Mapping, Sequence
from typing import Any

from tomds.app.citations import quote_of
from tomds.app.notes import document_names
from tomds.data.files import FileText, Sources
from tomds.result import Result


def as_json(result: Result, sources: Sources) -> dict[str, Any]:
    documents = sources.documents
    names = [{"file": each.file, "name": name} for each, name in zip(documents, document_names(documents), strict=True)]
    report = _located(result, documents)
    report["coverage"] = [{**counts, **name} for counts, name in zip(result["coverage"], names, strict=True)]
    if "documents" in result:
        parts = zip(names, result["documents"], strict=True)
        report["documents"] = [{**name, **_located(part, documents)} for name, part in parts]
    return {**report, "skipped": [{"file": file, "reason": str(reason)} for file, reason in sources.skipped.items()]}


def _located(result: Result, documents: Sequence[FileText]) -> dict[str, Any]:
    return {
        **result,
        "sentences": [_with_places(sentence, documents) for sentence in result["sentences"]],
        "conflicts": [_with_places(conflict, documents) for conflict in result["conflicts"]],
    }


def _with_places(citing: Mapping[str, Any], documents: Sequence[FileText]) -> dict[str, Any]:
    sources = []
    for source in citing["sources"]:
        document = documents[source["document"]]
        place = {"file": document.file, **document.location(source["start"])}
        sources.append({**source, **place, "quote": quote_of(source, documents)})
    return {**citing, "sources": sources}
