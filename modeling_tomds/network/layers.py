"""What every layer shares: the residual steps of Eq. 19-20."""

from torch import Tensor, nn
from transformers.activations import ACT2FN
from transformers.modeling_layers import GradientCheckpointingLayer

from tomds.configuration_tomds import TomdsConfig


class PostNormLayer(GradientCheckpointingLayer):
    def __init__(self, config: TomdsConfig, dim: int, ffn_dim: int) -> None:
        super().__init__()
        self.self_attn_layer_norm = nn.LayerNorm(dim)
        self.fc1 = nn.Linear(dim, ffn_dim)
        self.activation = ACT2FN[config.activation_function]
        self.fc2 = nn.Linear(ffn_dim, dim)
        self.final_layer_norm = nn.LayerNorm(dim)
        self.dropout = nn.Dropout(config.dropout)

    def add_context(self, hidden_states: Tensor, context: Tensor) -> Tensor:
        return self.self_attn_layer_norm(hidden_states + self.dropout(context))

    def feed_forward(self, hidden_states: Tensor) -> Tensor:
        return self.final_layer_norm(hidden_states + self.dropout(self.fc2(self.activation(self.fc1(hidden_states)))))
