# The default model: a warm start with the shipped weights, which write a sentence at a time.
model:
  support_check: wording
  written_support: 0.96
  edited_support: 0.96
tokenizer:
  sentence_task: fuse
generation:
  max_length: 128
