"""One training run, from the command line to a saved model."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from peft import PeftModel
from torch import distributed
from transformers import EarlyStoppingCallback, Seq2SeqTrainingArguments, set_seed

from tomds.errors import TomdsError
from tomds.hub.deltas import save_delta
from tomds.summary.inputs import TomdsCollator
from tomds.training.corpus import Corpus
from tomds.training.metrics import rouge_and_novelty
from tomds.training.planner import tune_planner
from tomds.training.recipes import Settings, parse_settings
from tomds.training.starting_point import starting_point
from tomds.training.trainer import TomdsTrainer

logger = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tomds.training").setLevel(logging.INFO)
    try:
        train(parse_settings(argv))
    except TomdsError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    if distributed.is_initialized():
        distributed.barrier()
        distributed.destroy_process_group()
    return 0


def train(settings: Settings) -> TomdsTrainer:
    checkpoint = _checkpoint(settings.training)
    trainer, corpus = _set_up(settings)
    trained = sum(weight.numel() for weight in trainer.model.parameters() if weight.requires_grad)
    if trainer.is_world_process_zero():
        arguments = trainer.args
        logger.info("Training %s weights on %s; world size %d.", f"{trained:,}", arguments.device, arguments.world_size)
    results = trainer.train(resume_from_checkpoint=checkpoint).metrics | {"world_size": trainer.args.world_size}
    if settings.model.planner_epochs and trainer.args.should_save:
        set_seed(trainer.args.seed)  # so that a resumed run gives the same planner
        tune_planner(trainer.processing_class, corpus, settings.model.planner_epochs, Path(trainer.args.output_dir))
    trainer.save_model()
    trainer.save_state()
    if settings.model.delta_file and trainer.is_world_process_zero():
        Path(settings.model.delta_file).parent.mkdir(parents=True, exist_ok=True)
        model = trainer.model
        save_delta(model.get_base_model() if isinstance(model, PeftModel) else model, settings.model.delta_file)
    trainer.save_metrics("train", results)
    if trainer.eval_dataset is not None:
        trainer.save_metrics("eval", trainer.evaluate())
    return trainer


def _set_up(settings: Settings) -> tuple[TomdsTrainer, Corpus]:
    arguments = settings.training
    set_seed(arguments.seed)
    with arguments.main_process_first(desc="preparing the model and the data"):  # the others then find both cached
        corpus = Corpus(settings.data, arguments.seed if arguments.data_seed is None else arguments.data_seed)
        texts = corpus.texts(settings.model.vocabulary_examples)
        model, tokenizer = starting_point(settings.model, settings.overrides, texts)
        train_set, validation_set = corpus.train(tokenizer), corpus.validation(tokenizer)
    if arguments.ddp_find_unused_parameters is None:  # an ablation leaves weights without a gradient
        arguments.ddp_find_unused_parameters = not (
            model.config.use_discourse_attention and model.config.use_topic_attention
        )
    if settings.data.streaming:  # else one process would stack every process's batches, which differ in shape
        arguments.accelerator_config.dispatch_batches = False
    generates = arguments.predict_with_generate and validation_set is not None
    patience = settings.stopping.early_stopping_patience
    trainer = TomdsTrainer(
        model,
        arguments,
        data_collator=TomdsCollator(tokenizer),
        train_dataset=train_set,
        eval_dataset=validation_set,
        processing_class=tokenizer,
        compute_metrics=rouge_and_novelty(tokenizer, validation_set) if generates else None,
        callbacks=[EarlyStoppingCallback(patience)] if patience else None,
    )
    if trainer.is_fsdp_enabled and settings.model.delta_file:
        raise TomdsError("--delta_file needs whole weights, which FSDP shards")
    return trainer, corpus


def _checkpoint(arguments: Seq2SeqTrainingArguments) -> str | None:
    """Trainer writes its state last, so a checkpoint without it was cut short by the end of its run."""
    wanted = arguments.resume_from_checkpoint
    if wanted in ("latest", "true", "True", True):
        states = Path(arguments.output_dir).glob("checkpoint-*/trainer_state.json")
        steps = [int(state.parent.name.rpartition("-")[2]) for state in states if state.stat().st_size]
        return str(Path(arguments.output_dir, f"checkpoint-{max(steps)}")) if steps else None
    if wanted and not Path(wanted, "trainer_state.json").is_file():
        raise TomdsError(f"{wanted} is not a complete checkpoint; --resume_from_checkpoint latest finds the last one")
    return wanted
