"""Sending a prepared folder to the Hub in one commit, or saying why that failed."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitInfo, CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id

from tomds.errors import TomdsError
from tomds.saving.model_card import CARD, is_generated

logger = logging.getLogger(__name__)

# Left in a repository, these would be loaded in the place of the new weights.
_OLD_WEIGHTS = re.compile(r"adapter_config\.json|(adapter_)?model(-\d+-of-\d+)?\.safetensors(\.index\.json)?")
_LOG_IN = "run `hf auth login`, or set HF_TOKEN to a token with write access"
_REFUSALS = {401: f"the Hub refused the token; {_LOG_IN}", 403: "the Hub refused: this token may not write there"}


class Repository:
    """A model repository to publish to. A new one is private unless `private` is False."""

    def __init__(self, repo_id: str, private: bool | None = None, token: bool | str | None = None) -> None:
        try:
            validate_repo_id(repo_id)
        except HFValidationError:
            raise TomdsError(f"{repo_id!r} is not a repository id, which is written OWNER/NAME") from None
        if not (get_token() if token in (None, True) else token):
            raise TomdsError(f"cannot publish {repo_id}: there is no token; {_LOG_IN}")
        self.id, self._private, self._api = repo_id, private is not False, HfApi(token=token)

    def create(self) -> None:
        """Make the repository if it is new. `id` then includes its owner."""
        with self._explained(f"cannot reach {self._api.endpoint}"):
            self.id = self._api.create_repo(self.id, private=self._private, exist_ok=True).repo_id

    def upload(
        self,
        folder: Path,
        commit_message: str | None = None,
        commit_description: str | None = None,
        revision: str | None = None,
        create_pr: bool = False,
    ) -> CommitInfo:
        files = {file.name: file for file in sorted(folder.iterdir())}
        with self._explained("the upload was cut off; run it again, and files that arrived whole are not sent twice"):
            if revision and not create_pr and not revision.startswith("refs/pr/"):
                self._api.create_branch(self.id, branch=revision, exist_ok=True)
            present = self._api.list_repo_files(self.id, revision=revision)
            if CARD in present and is_generated(files[CARD].read_text("utf-8")) and self._has_own_card(revision):
                logger.warning("%s keeps its %s, which was written or edited by hand.", self.id, CARD)
                del files[CARD]
            operations: list[CommitOperation] = [
                *(CommitOperationAdd(name, file) for name, file in files.items()),
                *(CommitOperationDelete(name) for name in set(present) - set(files) if _OLD_WEIGHTS.fullmatch(name)),
            ]
            # `upload_folder` may make several commits, and so leave new weights beside old code.
            return self._api.create_commit(
                self.id,
                operations,
                commit_message=commit_message or "Upload the model",
                commit_description=commit_description,
                revision=revision,
                create_pr=create_pr,
            )

    def _has_own_card(self, revision: str | None) -> bool:
        with TemporaryDirectory() as empty:  # offline, the usual cache would answer with an older card
            card = self._api.hf_hub_download(self.id, CARD, revision=revision, cache_dir=empty)
            return not is_generated(Path(card).read_text("utf-8"))

    @contextmanager
    def _explained(self, broken_connection: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the client's HTTP, LFS and Xet errors share no other base
            raise TomdsError(f"cannot publish {self.id}: {_reason(error, broken_connection)}") from error


def _reason(error: BaseException, broken_connection: str) -> str:
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        reason = _REFUSALS.get(status, "the Hub failed; try again later" if status >= 500 else "the Hub refused")
        return f"{reason} (HTTP {status}: {error.server_message or error.response.reason_phrase})"
    detail = " ".join(str(error).split()) or type(error).__name__
    if isinstance(error, ValueError):  # such as a card with invalid metadata
        return detail
    if isinstance(error, RuntimeError) and error.__cause__:  # how the client reports one file's failure
        return _reason(error.__cause__, broken_connection)
    return f"{broken_connection} ({detail})"
