"""The document-set encoder of "Towards a Neural Network Approach to Abstractive Multi-Document Summarization"."""

import torch
from torch import Tensor, nn

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.network.layout import TokenGroups


class SilentLinear(nn.Linear):
    """Starts at zero, so that adding it to a trained model changes nothing."""


class UniformDocumentWeights(nn.Module):
    """`w_m = 1 / M`."""

    def forward(self, documents: Tensor, present: Tensor) -> Tensor:
        return present / present.sum(1, keepdim=True)


class LearnedDocumentWeights(nn.Module):
    """Eq. 4: `w = softmax(qᵀ tanh(W [d_m; Σd]))`. Without the tanh, the softmax would cancel Σd."""

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * config.d_model, config.branch_dim)
        self.query = SilentLinear(config.branch_dim, 1, bias=False)

    def forward(self, documents: Tensor, present: Tensor) -> Tensor:
        total = (documents * present[..., None]).sum(1, keepdim=True).expand_as(documents)
        scores = self.query(self.hidden(torch.cat([documents, total], -1)).tanh())[..., 0]
        return scores.masked_fill(~present, -torch.inf).softmax(1)


class DocumentSetEncoder(nn.Module):
    """Eq. 3: `d̃ = Σ w_m d_m`, where `d_m` is the mean of a document's token states."""

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__()
        if config.document_weights not in ("uniform", "learned"):
            raise TomdsError(f"document_weights must be uniform, learned or none, not {config.document_weights!r}")
        learned = config.document_weights == "learned"
        self.weights = LearnedDocumentWeights(config) if learned else UniformDocumentWeights()

    def forward(self, hidden_states: Tensor, document_ids: Tensor, mask: Tensor) -> Tensor:
        groups = TokenGroups(document_ids, mask)
        documents = groups.mean(hidden_states)
        return (self.weights(documents, groups.present)[..., None].to(documents.dtype) * documents).sum(1)


class DocumentSetCondition(nn.Module):
    """`h'_0 = d̃`. A Transformer has no initial state, so this projection of d̃ is added to each decoder input."""

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__()
        self.narrow = nn.Linear(config.d_model, config.branch_dim)
        self.widen = SilentLinear(config.branch_dim, config.d_model)

    def forward(self, document_set: Tensor) -> Tensor:
        return self.widen(self.narrow(document_set).tanh())
