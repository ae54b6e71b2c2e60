# What TOMDS adds around a BART checkpoint, whose own sizes are kept.
model:
  learned_positions: true
  paper_length_penalty: false
  cross_paragraph_layers: 4
  fusion_layers: 3
  branch_dim: 128
  branch_attention_heads: 4
  branch_ffn_dim: 256
  discourse_alpha: 0.0
tokenizer: {}
generation:
  max_length: 512
