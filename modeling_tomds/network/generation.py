"""Where TOMDS departs from the stock `generate()`."""

from typing import Any

from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache, GenerationConfig, GenerationMixin, LogitsProcessorList

from tomds.errors import TomdsError
from tomds.network.drafts import CopyDrafter, drafted_greedy
from tomds.network.repeats import RepeatLimit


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
        for name in ("decoder_attention_mask", "output_vocabulary"):
            if inputs.get(name) is not None:
                inputs[name] = inputs[name].repeat_interleave(expand_size, 0)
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
        """Plain greedy search for one input takes the drafted path, which gives the same tokens in fewer steps."""
        cache, streamer = kwargs.get("cache"), kwargs.get("streamer")
        if (
            len(input_ids) > 1
            or generation_config.do_sample
            or generation_config.return_dict_in_generate
            or kwargs.get("synced_gpus")
            or kwargs.get("decoder_attention_mask") is not None
            or not (isinstance(cache, EncoderDecoderCache) and isinstance(cache.self_attention_cache, DynamicCache))
        ):
            return super()._sample(input_ids, generation_config=generation_config, **kwargs)

        def step(tokens: Tensor, kept: int) -> Tensor:
            cache.crop(kept - cache.get_seq_length())
            shared = {name: kwargs.get(name) for name in ("encoder_outputs", "memories", "output_vocabulary")}
            return self(decoder_input_ids=tokens, cache=cache, **shared).logits

        expected = [] if kwargs.get("draft_ids") is None else [int(input_ids[0, 0]), *kwargs["draft_ids"][0].tolist()]
        drafter = CopyDrafter(expected, inputs_tensor[0].tolist())
        for sequence in drafted_greedy(
            input_ids, drafter, step, kwargs["logits_processor"], generation_config.max_length
        ):
            if streamer is not None:
                streamer.put(sequence[:, -1].cpu())
            if kwargs["stopping_criteria"](sequence, None).all():
                break
        if streamer is not None:
            streamer.end()
        return sequence
