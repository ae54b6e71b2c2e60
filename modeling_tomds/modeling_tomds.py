"""TOMDS as a Transformers model."""

from typing import Any

import torch
from huggingface_hub import CommitInfo
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSeq2SeqLM, DynamicCache, EncoderDecoderCache, PreTrainedModel
from transformers import initialization as init
from transformers.modeling_outputs import Seq2SeqLMOutput
from transformers.pipelines import PIPELINE_REGISTRY, REMOVED_TASKS

from tomds.configuration_tomds import TomdsConfig
from tomds.network.attention import DiscourseAwareAttention
from tomds.network.decoder import Memories, TomdsDecoder
from tomds.network.document_set import SilentLinear
from tomds.network.encoder import TomdsEncoder, TomdsEncoderOutput
from tomds.network.generation import TomdsGenerationMixin
from tomds.network.sentence_rows import IGNORED_LABEL, SentenceRows
from tomds.remote_code.writing import SavesOwnCode
from tomds.saving.loading import LoadingMixin
from tomds.saving.publishing import push_to_hub
from tomds.tokenization_tomds import TomdsTokenizer, tokenizer_of


class TomdsForConditionalGeneration(LoadingMixin, SavesOwnCode, PreTrainedModel, TomdsGenerationMixin):
    config_class = TomdsConfig
    config: TomdsConfig
    base_model_prefix = "model"
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = True
    _supports_sdpa = True
    _no_split_modules = [
        "LocalLayer",
        "CrossParagraphLayer",
        "MultiHeadPooling",
        "GlobalLayer",
        "DocumentSetEncoder",
        "DecoderLayer",
    ]
    _tied_weights_keys = {
        "decoder.embeddings.tokens.weight": "encoder.embeddings.tokens.weight",
        "lm_head.weight": "encoder.embeddings.tokens.weight",
    }

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__(config)
        self.encoder = TomdsEncoder(config)
        self.decoder = TomdsDecoder(config)
        self.lm_head = nn.Linear(config.d_model, config.vocab_size)
        self.post_init()
        if config.tie_word_embeddings:  # FSDP cannot follow one weight into two embedding modules
            self.set_input_embeddings(self.get_input_embeddings())

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, SilentLinear):
            init.zeros_(module.weight)
        if isinstance(module, DiscourseAwareAttention):
            init.constant_(module.alpha, self.config.discourse_alpha)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.embeddings.tokens

    def set_input_embeddings(self, embeddings: nn.Embedding) -> None:
        self.encoder.embeddings.tokens = self.decoder.embeddings.tokens = embeddings

    def push_to_hub(self, repo_id: str, *, tokenizer: TomdsTokenizer | None = None, **options: Any) -> CommitInfo:
        """Publish a complete repository, which is private unless `private=False`. Options are as in Transformers.

        `tokenizer` is by default the one saved where this model was loaded from.
        """
        return push_to_hub(self, tokenizer_of(self) if tokenizer is None else tokenizer, repo_id, **options)

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        shifted = labels.masked_fill(labels == IGNORED_LABEL, self.config.pad_token_id).roll(1, dims=1)
        shifted[:, 0] = self.config.decoder_start_token_id
        return shifted

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        paragraph_ids: Tensor | None = None,
        edu_ids: Tensor | None = None,
        edu_heads: Tensor | None = None,
        paragraph_graph: Tensor | None = None,
        topic_ids: Tensor | None = None,
        topic_weights: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        decoder_attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        encoder_outputs: TomdsEncoderOutput | None = None,
        memories: list[Memories] | None = None,
        cache: EncoderDecoderCache | None = None,
        use_cache: bool | None = None,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        num_items_in_batch: Tensor | int | None = None,
        sentence_ids: Tensor | None = None,
        document_ids: Tensor | None = None,
        decoder_position_ids: Tensor | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        """`TomdsTokenizer` builds these inputs; all but `input_ids` are optional.

        paragraph_ids: [batch, tokens], each token's paragraph rank.
        edu_ids: [batch, tokens], each token's EDU, or -1.
        edu_heads: [batch, EDUs], the EDU that each depends on, or -1.
        paragraph_graph: [batch, paragraphs, paragraphs], the matrix M.
        topic_ids, topic_weights: [batch, keyword tokens]; a weight of zero marks padding.
        sentence_ids, document_ids: [batch, tokens], each token's sentence (or -1) and document, counted from 0.
        memories: the encoder's output as each decoder layer reads it. `generate` works it out once.

        For a sentence writer, each input has an axis of sentences after `batch`, and `labels` holds them in a row.
        """
        if kwargs.get("inputs_embeds") is not None or kwargs.get("decoder_inputs_embeds") is not None:
            raise ValueError("TOMDS takes token ids, not embeddings")
        if input_ids is not None and input_ids.dim() == 3:
            inputs = {
                "input_ids": input_ids, "attention_mask": attention_mask, "paragraph_ids": paragraph_ids,
                "edu_ids": edu_ids, "edu_heads": edu_heads, "paragraph_graph": paragraph_graph, "topic_ids": topic_ids,
                "topic_weights": topic_weights, "decoder_input_ids": decoder_input_ids,
            }  # fmt: skip
            return self._forward_sentences(inputs, labels, num_items_in_batch)
        if encoder_outputs is None:
            structure = paragraph_ids, edu_ids, edu_heads, paragraph_graph
            encoder_outputs = self.encoder(
                input_ids, attention_mask, *structure, output_hidden_states, sentence_ids, document_ids
            )
        if memories is None:
            memories = self.decoder.memories(encoder_outputs, attention_mask, topic_ids, topic_weights)
        if decoder_input_ids is None:
            if (targets := input_ids if labels is None else labels) is None:  # as in BART, the input can stand in
                raise ValueError("give decoder_input_ids, labels or input_ids")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(targets)
        if labels is not None or self.training:
            cache = None
        elif cache is None and (self.config.use_cache if use_cache is None else use_cache):
            cache = EncoderDecoderCache(DynamicCache(), DynamicCache())

        decoded = self.decoder(
            decoder_input_ids, decoder_attention_mask, memories, cache, bool(output_attentions), decoder_position_ids
        )
        logits = self.lm_head(decoded.hidden_states[-1].to(decoder_input_ids.device)).to(decoder_input_ids.device)
        output = Seq2SeqLMOutput(
            loss=None if labels is None else self._loss(logits, labels, num_items_in_batch),
            logits=logits,
            cache=cache,
            decoder_hidden_states=decoded.hidden_states if output_hidden_states else None,
            decoder_attentions=decoded.attentions or None,
            cross_attentions=decoded.cross_attentions or None,
            encoder_last_hidden_state=encoder_outputs.last_hidden_state,
            encoder_hidden_states=encoder_outputs.hidden_states,
        )
        return output.to_tuple() if kwargs.get("return_dict") is False else output

    def _forward_sentences(self, inputs: dict[str, Any], labels: Tensor | None, count: Any) -> Seq2SeqLMOutput:
        """With labels, the logits line up with them. Without, there is a row of logits for each sentence."""
        sentences = SentenceRows(inputs["attention_mask"], self.config.eos_token_id)
        rows = sentences.rows(inputs)
        if labels is None:
            return self.forward(**rows, use_cache=False)
        labels, places = sentences.split(labels)
        rows["decoder_input_ids"] = self.prepare_decoder_input_ids_from_labels(labels)
        # `<s>` is forced, not predicted. Learning to predict it blinds BART to the input at the first word.
        labels[:, 0] = IGNORED_LABEL
        output = self.forward(**rows, labels=labels, num_items_in_batch=count)
        return Seq2SeqLMOutput(loss=output.loss, logits=output.logits[places])

    def _loss(self, logits: Tensor, labels: Tensor, count: Tensor | int | None) -> Tensor:
        """Dividing by Trainer's `count` makes accumulated and distributed batches equal one large batch."""
        total = cross_entropy(
            logits.flatten(0, 1).float(),
            labels.flatten(),
            ignore_index=IGNORED_LABEL,
            reduction="sum",
            label_smoothing=self.config.label_smoothing,
        )
        return total / torch.as_tensor((labels != IGNORED_LABEL).sum() if count is None else count).clamp(min=1)


# Transformers 5 removed the task. A saved config brings it back for a folder; this does so for a model instance.
REMOVED_TASKS.pop("summarization", None)
PIPELINE_REGISTRY.supported_tasks.setdefault(
    "summarization",
    {"impl": f"{__package__}.pipeline_tomds.TomdsPipeline", "pt": (AutoModelForSeq2SeqLM,), "type": "text"},
)
