"""Seq2SeqTrainer, with adapter checkpoints that load as models."""

from typing import Any

from peft import PeftModel
from transformers import Seq2SeqTrainer

from .lora import save_adapter


class TomdsTrainer(Seq2SeqTrainer):
    def _save(self, output_dir: str | None = None, state_dict: dict[str, Any] | None = None) -> None:
        if not isinstance(self.model, PeftModel):
            super()._save(output_dir, state_dict)
        elif self.args.should_save:
            folder = output_dir or self.args.output_dir
            save_adapter(self.model, folder, state_dict)
            self.processing_class.save_pretrained(folder)
