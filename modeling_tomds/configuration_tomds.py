"""The model's settings. The defaults are the paper's sizes."""

from os import PathLike
from typing import Any

from transformers import PreTrainedConfig

from tomds.errors import TomdsError
from tomds.remote_code.writing import CODE_MODULE, SavesOwnCode, save_code

FORMAT_VERSION = 2


class TomdsConfig(SavesOwnCode, PreTrainedConfig):
    """Fields that BART also has keep BART's names."""

    model_type = "tomds"
    keys_to_ignore_at_inference = ["cache", "encoder_last_hidden_state"]
    attribute_map = {
        "hidden_size": "d_model",
        "num_attention_heads": "decoder_attention_heads",
        "num_hidden_layers": "decoder_layers",
    }

    vocab_size: int = 32000
    d_model: int = 256
    encoder_layers: int = 6  # the local layers, over tokens
    cross_paragraph_layers: int = 0  # this many of them, at the top, attend across paragraphs
    encoder_attention_heads: int = 8
    encoder_ffn_dim: int = 1024
    decoder_layers: int = 8
    decoder_attention_heads: int = 8
    decoder_ffn_dim: int = 1024

    # What TOMDS adds: the global layers over paragraphs, and the decoder's topic and paragraph attention.
    global_layers: int = 2
    fusion_layers: int | None = None  # how many decoder layers, from the top, have those two; None for all
    branch_dim: int = 256
    branch_attention_heads: int = 8
    branch_ffn_dim: int = 1024

    # The paper's ablation. The weights stay in the model either way.
    use_discourse_attention: bool = True
    use_graph_attention: bool = True
    use_topic_attention: bool = True
    discourse_alpha: float = 0.5  # where Eq. 17's α starts; it is then learned
    graph_sigma: float = 1.0

    # The document-set paper's additions; see docs/document-sets.md. Off, they are not built.
    document_weights: str | None = None  # "uniform" or "learned" adds the document-set encoder
    use_sentence_graph: bool = False
    sentence_graph_layers: int | None = None  # how many decoder layers, from the top, it steers; None for a quarter
    sentence_top_k: int | None = None  # the paper's is 15

    learned_positions: bool = False  # BART's running positions, in the place of Eq. 7-9
    max_position_embeddings: int = 1024
    max_paragraphs: int = 64
    scale_embedding: bool = True
    paper_length_penalty: bool = True  # beams are divided by ((5 + length) / 6) ** length_penalty
    repeat_limit_size: int | None = None  # a run of this many tokens is written no more often than the source has it

    support_check: str = "facts"  # the pipeline's default `check`
    written_support: float = 0.5  # under "facts", the least support with which a freely written sentence stands
    edited_support: float = 0.5  # and a light edit

    activation_function: str = "relu"
    dropout: float = 0.1
    label_smoothing: float = 0.0
    init_std: float = 0.02
    pad_token_id: int = 1
    bos_token_id: int = 0
    eos_token_id: int = 2
    decoder_start_token_id: int = 2
    use_cache: bool = True
    is_encoder_decoder: bool = True
    tie_word_embeddings: bool = True
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: object) -> None:
        if self.format_version > FORMAT_VERSION:
            raise TomdsError(f"this model was saved in format {self.format_version}, which needs a newer tomds")
        self.format_version = FORMAT_VERSION  # whatever was loaded, this is what will be saved
        kwargs.pop("draft_bonus", None)  # format 1 has it
        super().__post_init__(**kwargs)
        # These let a saved folder load, and run as a pipeline, where this package is not installed.
        self.auto_map = {
            "AutoConfig": f"{CODE_MODULE}.TomdsConfig",
            "AutoModel": f"{CODE_MODULE}.TomdsForConditionalGeneration",
            "AutoModelForSeq2SeqLM": f"{CODE_MODULE}.TomdsForConditionalGeneration",
        }
        self.custom_pipelines = {
            "summarization": {"impl": f"{CODE_MODULE}.TomdsPipeline", "pt": ["AutoModelForSeq2SeqLM"]}
        }

    def save_pretrained(self, save_directory: str | PathLike[str], *args: Any, **kwargs: Any) -> None:
        super().save_pretrained(save_directory, *args, **kwargs)
        save_code(save_directory)
