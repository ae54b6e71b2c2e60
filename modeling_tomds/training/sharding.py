"""What FSDP needs to know about the decoder."""

from typing import Any

from torch import nn
from transformers import TrainerCallback

from tomds.network.decoder import DecoderLayer


def gather_for_memories(model: nn.Module) -> None:
    """FSDP gathers a layer's weights for `forward` alone, and a decoder layer also uses them in `memories`."""
    from torch.distributed.fsdp import register_fsdp_forward_method  # some builds of PyTorch lack it

    for module in model.modules():
        if isinstance(module, DecoderLayer):
            register_fsdp_forward_method(module, "memories")


class ShardedMemories(TrainerCallback):
    """Trainer shards the model only once training starts."""

    def on_train_begin(self, args: Any, state: Any, control: Any, model: nn.Module, **kwargs: Any) -> None:
        gather_for_memories(model)
