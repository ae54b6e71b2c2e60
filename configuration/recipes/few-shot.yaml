# Adapts a single-document summarizer to document sets with some dozens of examples. See docs/document-sets.md.
model_name_or_path: facebook/bart-large-cnn
model:
  document_weights: learned
  use_sentence_graph: true
  sentence_top_k: 15
  support_check: facts
sentence_writer:
  tokenizer:
    sentence_task: fuse
whole_summary:
  tokenizer:
    read_ratio: 4
  generation:
    no_repeat_ngram_size: 3  # as BART was tuned to be run
trainable_modules: [decoder, encoder.document_set]

num_train_epochs: 10
per_device_train_batch_size: 1
per_device_eval_batch_size: 1
gradient_accumulation_steps: 2
learning_rate: 3.0e-5
warmup_steps: 4

lora_r: 8
lora_alpha: 16
with_peft:  # what changes under --use_peft
  learning_rate: 3.0e-4

held_out_share: 0.1
early_stopping_patience: 1
save_strategy: epoch
save_total_limit: 2
logging_steps: 10
