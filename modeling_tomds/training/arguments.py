"""The settings that train_hf.py adds to Trainer's. Each is a flag, and a key of a recipe."""

from dataclasses import dataclass, field
from typing import Any

from transformers.hf_argparser import HfArg

from tomds.errors import TomdsError


@dataclass
class ModelArguments:
    model_name_or_path: str | None = HfArg(
        default=None, help="A TOMDS folder, adapter or Hub id, or a BART checkpoint. Default: the default model."
    )
    from_scratch: bool = HfArg(default=False, help="Build the paper's model, and learn its vocabulary from the data.")
    vocabulary_examples: int = HfArg(default=50_000, help="How many examples of each file that vocabulary learns from.")
    use_peft: bool = HfArg(default=False, help="Train LoRA and the modules that TOMDS adds, and save an adapter.")
    lora_r: int = HfArg(default=16, help="LoRA's rank.")
    lora_alpha: float = HfArg(default=32.0, help="LoRA's update is scaled by lora_alpha / lora_r.")
    lora_dropout: float = HfArg(default=0.0, help="Dropout on LoRA's input.")
    lora_target_modules: list[str] = HfArg(
        default_factory=lambda: ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"],
        help="Linear layers of the token layers, as regular expressions for the ends of their names.",
    )
    trainable_modules: list[str] = HfArg(
        default_factory=list, help="Train only these modules, such as decoder or encoder.layers.11. Default: all."
    )
    planner_epochs: int = HfArg(default=0, help="Passes over the references that tune a sentence writer's planner.")
    delta_file: str | None = HfArg(default=None, help="Also write what was trained here, as the package ships it.")

    def __post_init__(self) -> None:
        if self.from_scratch and (self.use_peft or self.model_name_or_path):
            raise TomdsError("training from scratch takes neither --use_peft nor --model_name_or_path")
        if self.planner_epochs < 0:
            raise TomdsError(f"--planner_epochs must be 0 or more, not {self.planner_epochs}")


@dataclass
class DataArguments:
    train_file: list[str] = HfArg(
        default_factory=list, help="Files or Hub datasets. FILE:N takes N examples of FILE, drawn by the seed."
    )
    validation_file: list[str] = HfArg(default_factory=list, help="The same, for evaluation.")
    sentence_file: list[str] = HfArg(
        default_factory=list, help="Labelled sentences, to train a sentence writer on. FILE:N takes N sentences."
    )
    held_out_share: float = HfArg(
        default=0.0, help="Without --validation_file, evaluate on this share of each training file, kept from training."
    )
    data_dir: str | None = HfArg(default=None, help="Where to look for files with relative names.")
    max_train_samples: int | None = HfArg(default=None, help="The N of each training file that has none.")
    max_eval_samples: int | None = HfArg(default=None, help="The N of each validation file that has none.")
    max_words: list[int] = HfArg(
        default_factory=list, help="Each example draws one to be read for. Default: 1.2 times its reference's words."
    )
    streaming: bool = HfArg(default=False, help="Prepare training examples as they are needed. Needs --max_steps.")
    preprocessing_num_workers: int | None = HfArg(default=None, help="Processes that rank, parse and tokenize.")
    cache_dir: str | None = HfArg(default=None, help="For prepared examples. Default: the cache of `datasets`.")

    def __post_init__(self) -> None:
        if not (self.train_file or self.sentence_file):
            raise TomdsError("name the training data with --train_file or --sentence_file")
        counts = [*self.max_words, self.max_train_samples, self.max_eval_samples]
        if any(count is not None and count < 1 for count in counts):
            raise TomdsError("--max_words, --max_train_samples and --max_eval_samples must be 1 or more")
        if not 0 <= self.held_out_share < 1:
            raise TomdsError(f"--held_out_share must be at least 0 and below 1, not {self.held_out_share}")
        if self.held_out_share and self.streaming and not self.validation_file:
            raise TomdsError("--held_out_share cannot split a stream; give --validation_file")
        if self.held_out_share and not (self.train_file or self.validation_file):
            raise TomdsError("--held_out_share splits only a --train_file; give one, or --validation_file")


@dataclass
class StoppingArguments:
    early_stopping_patience: int | None = HfArg(
        default=None, help="Stop after this many evaluations without a gain in --metric_for_best_model; keep the best."
    )


@dataclass
class Overrides:
    """Settings of the model's config, its tokenizer and its generation config. They are saved with the result."""

    model: dict[str, Any] = field(default_factory=dict)
    tokenizer: dict[str, Any] = field(default_factory=dict)
    generation: dict[str, Any] = field(default_factory=dict)
    sentence_writer: "Overrides | None" = None  # what a model that writes a sentence at a time gets instead

    def for_task(self, saved_task: str | None) -> "Overrides":
        """Those for a model that was saved with this `sentence_task`, which they may themselves replace."""
        return (self.tokenizer.get("sentence_task", saved_task) and self.sentence_writer) or self
