# The default model: a warm start with the shipped weights, which rewrite a short selection.
model:
  support_check: wording
  draft_bonus: 7.0
tokenizer:
  read_ratio: 1.3
generation: {}
