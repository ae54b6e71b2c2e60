# The default model: a warm start with the shipped weights, which rewrite a short selection.
model:
  support_check: wording
tokenizer:
  read_ratio: 1.3
generation: {}
