"""The output of a batch: a JSON Lines file that holds each row once, however its writers are killed or overlap."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from filelock import FileLock

from tomds.errors import TomdsError

Line = dict[str, Any]  # a result or a failure, as the file holds it

_OPENING = b'{"row": '


class ResultFile:
    """The file is the only record of progress. Under a lock, a writer first reads what others have added."""

    def __init__(self, path: Path, fingerprints: Mapping[int, str]) -> None:
        if path.exists() and not path.is_file():
            raise TomdsError(f"{path}: --output must be an ordinary file, so that a run can be resumed")
        self._path, self._fingerprints = path.resolve(), fingerprints
        self._lock = FileLock(self._path.with_name(f".{path.name}.lock"))
        self._statuses: dict[int, str] = {}
        self._offset, self._last_line = 0, b""
        with self._lock:
            self._drop_outdated_failures()
            with self._path.open("a+b") as file:
                self._catch_up(file)

    def __len__(self) -> int:
        return len(self._statuses)

    def __contains__(self, row: int) -> bool:
        return row in self._statuses

    @property
    def failures(self) -> int:
        return sum(status == "error" for status in self._statuses.values())

    def add(self, row: int, result: Line) -> None:
        line = json.dumps({"row": row, **result, "fingerprint": self._fingerprints[row]}) + "\n"
        with self._lock, self._path.open("a+b") as file:
            self._catch_up(file)
            if row not in self:
                file.write(line.encode())
                file.flush()
                self._catch_up(file)

    def _catch_up(self, file: IO[bytes]) -> None:
        file.seek(self._offset - len(self._last_line))
        if file.read(len(self._last_line)) != self._last_line:  # another writer has taken lines out
            self._statuses, self._offset, self._last_line = {}, 0, b""
        file.seek(self._offset)
        for line in file:
            if record := self._parse(line):
                self._statuses[record["row"]] = record["status"]
            elif not line.endswith(b"\n"):
                file.truncate(self._offset)
                break
            self._offset, self._last_line = self._offset + len(line), line

    def _drop_outdated_failures(self) -> None:
        """A failed row is tried again if it has been corrected since, or if the fault was not its own."""
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            records = ((line, record) for line in file if (record := self._parse(line)))
            outdated = {line for line, record in records if record.get("retry") or not self._is_current(record)}
        if outdated:
            draft = self._path.with_name(f".{self._path.name}.draft")
            with self._path.open("rb") as file, draft.open("wb") as copy:
                copy.writelines(line for line in file if line not in outdated)
            os.replace(draft, self._path)

    def _parse(self, line: bytes) -> Line | None:
        """None for a blank line, or one that a kill has cut short. Anything that is not ours is left untouched."""
        if line.isspace() or (not line.endswith(b"\n") and _OPENING.startswith(line[: len(_OPENING)])):
            return None
        try:
            record: Line = json.loads(line)
            is_ours = self._is_current(record) or record["status"] == "error"
        except (ValueError, KeyError, TypeError) as error:
            raise TomdsError(f"{self._path}: is not the output of a batch; choose another --output") from error
        if not is_ours:
            raise TomdsError(
                f"{self._path}: row {record['row']} was summarized from other data, by another model or version, or "
                "with another --max-words, --check or --by-document; choose another --output, or delete this file "
                "to start again"
            )
        return record

    def _is_current(self, record: Line) -> bool:
        return bool(record["fingerprint"] == self._fingerprints.get(record["row"]))
