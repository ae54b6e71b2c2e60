"""Where TOMDS departs from the stock `generate()`."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, EncoderDecoderCache, GenerationConfig, GenerationMixin, LogitsProcessorList

from tomds.errors import TomdsError
from tomds.network.drafts import CopyDrafter, drafted_greedy
from tomds.network.repeats import RepeatLimit
from tomds.network.sentence_rows import SentenceRows

# These treat each row by itself, so rows of different lengths can go through them one at a time.
_ROW_BY_ROW = frozenset(
    """
    ForcedBOSTokenLogitsProcessor ForcedEOSTokenLogitsProcessor MinLengthLogitsProcessor
    MinNewTokensLengthLogitsProcessor NoRepeatNGramLogitsProcessor EosTokenCriteria MaxLengthCriteria
    """.split()  # noqa: SIM905
)


class PaperLengthPenalty(float):
    """Beam search divides scores by `length ** penalty`; this makes that `((5 + length) / 6) ** penalty`."""

    def __rpow__(self, length: float) -> float:  # type: ignore[override]
        return ((5 + length) / 6) ** float(self)


def check_lengths(options: dict[str, Any]) -> None:
    for shortest in ("min_length", "min_new_tokens"):
        for longest in ("max_length", "max_new_tokens"):
            if options.get(longest) is not None and (options.get(shortest) or 0) > options[longest]:
                raise TomdsError(f"{shortest}={options[shortest]} is more than {longest}={options[longest]}")


class TomdsGenerationMixin(GenerationMixin):
    def generate(self, inputs: Tensor | None = None, *arguments: Any, **kwargs: Any) -> Any:
        """A sentence writer's sentences are written side by side, and come back as one sequence for each summary."""
        if (space := kwargs.pop("space_ids", None)) is None:
            return super().generate(inputs, *arguments, **kwargs)
        if kwargs.get("streamer") is not None:
            raise TomdsError("this model writes all its sentences at once, so they cannot be streamed")
        config = self.config
        sentences = SentenceRows(kwargs["attention_mask"], config.eos_token_id)
        kwargs.pop("labels", None)
        kwargs["input_ids"] = kwargs.get("input_ids", inputs)
        rows = sentences.rows({name: value for name, value in kwargs.items() if isinstance(value, Tensor)})
        output = super().generate(None, *arguments, **(kwargs | rows))
        marks = space.new_tensor([config.bos_token_id, config.eos_token_id, config.pad_token_id])
        joined = sentences.join(getattr(output, "sequences", output), marks, space[0], config.pad_token_id)
        return joined if isinstance(output, Tensor) else replace(output, sequences=joined)

    def _prepare_generation_config(self, generation_config: GenerationConfig | None, **kwargs: Any) -> Any:
        check_lengths(kwargs)
        return super()._prepare_generation_config(generation_config, **kwargs)

    def _expand_inputs_for_generation(
        self, input_ids: Tensor, expand_size: int = 1, is_encoder_decoder: bool = True, **inputs: Any
    ) -> tuple[Tensor, dict[str, Any]]:
        """Project the encoder's output once. Beams share it, so only the decoder's inputs are repeated."""
        inputs["memories"] = self.decoder.memories(
            inputs["encoder_outputs"],
            inputs.get("attention_mask"),
            inputs.get("topic_ids"),
            inputs.get("topic_weights"),
        )
        if (mask := inputs.get("decoder_attention_mask")) is not None:
            inputs["decoder_attention_mask"] = mask.repeat_interleave(expand_size, 0)
        return input_ids.repeat_interleave(expand_size, 0), inputs

    def _get_logits_processor(self, *arguments: Any, encoder_input_ids: Tensor, **kwargs: Any) -> LogitsProcessorList:
        processors = super()._get_logits_processor(*arguments, encoder_input_ids=encoder_input_ids, **kwargs)
        if self.config.repeat_limit_size:
            processors.insert(0, RepeatLimit(self.config.repeat_limit_size, encoder_input_ids))
        return processors

    def _beam_search(self, input_ids: Tensor, generation_config: GenerationConfig, **kwargs: Any) -> Any:
        if self.config.paper_length_penalty:
            generation_config.length_penalty = PaperLengthPenalty(generation_config.length_penalty)
        return super()._beam_search(input_ids, generation_config=generation_config, **kwargs)

    def _sample(
        self, input_ids: Tensor, generation_config: GenerationConfig, inputs_tensor: Tensor, **kwargs: Any
    ) -> Any:
        """Plain greedy search takes the drafted path, which gives the same tokens in fewer steps."""
        cache, streamer = kwargs.get("cache"), kwargs.get("streamer")
        processors, criteria = kwargs["logits_processor"], kwargs["stopping_criteria"]
        is_row_by_row = all(type(each).__name__ in _ROW_BY_ROW for each in (*processors, *criteria))
        if (
            (len(input_ids) > 1 and (not is_row_by_row or streamer is not None or self.config.use_sentence_graph))
            or generation_config.do_sample
            or generation_config.return_dict_in_generate
            or kwargs.get("synced_gpus")
            or kwargs.get("decoder_attention_mask") is not None
            or not (isinstance(cache, EncoderDecoderCache) and isinstance(cache.self_attention_cache, DynamicCache))
        ):
            return super()._sample(input_ids, generation_config=generation_config, **kwargs)

        shared = {name: kwargs.get(name) for name in ("encoder_outputs", "memories")}

        def keep(rows: Tensor) -> None:
            cache.self_attention_cache.batch_select_indices(rows)
            shared["memories"] = _rows_of(shared["memories"], rows)

        def step(tokens: Tensor, positions: Tensor, mask: Tensor) -> Tensor:
            cache.crop(mask.shape[1] - tokens.shape[1] - cache.get_seq_length())
            decoder = {"decoder_input_ids": tokens, "decoder_position_ids": positions, "decoder_attention_mask": mask}
            return self(**decoder, cache=cache, **shared).logits

        drafters, max_length = [CopyDrafter(source) for source in inputs_tensor.tolist()], generation_config.max_length
        for sequences in drafted_greedy(
            input_ids, drafters, step, keep, processors, lambda ids: bool(criteria(ids, None)), max_length
        ):
            if streamer is not None:
                streamer.put(torch.tensor(sequences[0][-1:]))
        if streamer is not None:
            streamer.end()
        rows = list(map(input_ids.new_tensor, sequences))
        return pad_sequence(rows, batch_first=True, padding_value=self.config.pad_token_id)


def _rows_of(held: Any, rows: Tensor) -> Any:
    """Those rows of every tensor in nested lists and tuples."""
    if isinstance(held, Tensor):
        return held[rows.to(held.device)]
    return None if held is None else getattr(held, "_make", tuple)(_rows_of(each, rows) for each in held)
