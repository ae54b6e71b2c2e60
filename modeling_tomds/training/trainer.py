"""Seq2SeqTrainer, with adapter checkpoints that load as models, and uploads that are complete repositories."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo
from peft import PeftModel
from transformers import Seq2SeqTrainer

from tomds.errors import TomdsError
from tomds.hub import publish
from tomds.saving.model_card import CARD
from tomds.saving.uploading import Repository
from tomds.training.lora import save_adapter


class TomdsTrainer(Seq2SeqTrainer):
    hub_model_id: str | None

    def _save(self, output_dir: str | None = None, state_dict: dict[str, Any] | None = None) -> None:
        if not isinstance(self.model, PeftModel):
            super()._save(output_dir, state_dict)
        elif self.args.should_save:
            folder = output_dir or self.args.output_dir
            with _left_as_it_is(Path(folder, CARD)):  # PEFT would write its blank card, or edit the user's
                save_adapter(self.model, folder, state_dict)
            self.processing_class.save_pretrained(folder)

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        """Under `push_to_hub`, Trainer calls this before it trains, so a bad token or name costs no run."""
        if self.args.hub_strategy in ("checkpoint", "all_checkpoints"):
            raise TomdsError("checkpoints hold pickles and are not uploaded; leave out --hub_strategy")
        if self.is_world_process_zero():
            name = self.args.hub_model_id or Path(self.args.output_dir).absolute().name
            private = self.args.hub_private_repo if private is None else private
            repository = Repository(name, private, token or self.args.hub_token)
            repository.create()
            self.hub_model_id = repository.id

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Only the finished model is published. Trainer would upload the whole output folder at each save."""

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **options: Any,
    ) -> CommitInfo | None:
        """Save, then do what `tomds publish` does with the output folder. It always blocks."""
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        self.save_model(_internal_call=True)
        self.save_state()  # the card's results come from it
        if self.hub_model_id is None:
            self.init_hf_repo(token, private)
        if self.hub_model_id is None:  # not the main process
            return None
        folder = self.args.output_dir
        options |= {"commit_message": commit_message, "revision": revision or self.args.hub_revision}
        try:
            return publish(folder, self.hub_model_id, token=token or self.args.hub_token, **options)
        except TomdsError as error:
            retry = f"tomds publish {folder} {self.hub_model_id}"
            raise TomdsError(f"{error}. The model is saved; `{retry}` uploads it") from error


@contextmanager
def _left_as_it_is(file: Path) -> Iterator[None]:
    content = file.read_bytes() if file.is_file() else None
    try:
        yield
    finally:
        if content is None:
            file.unlink(missing_ok=True)
        else:
            file.write_bytes(content)
