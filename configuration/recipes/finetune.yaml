# Adapts a model to a user's references. train_hf.py uses this recipe when none is named.
model:
  support_check: facts  # under `wording`, what was learned would go unused
sentence_writer:
  tokenizer:
    sentence_task: fuse  # what references teach
whole_summary:
  model:
    repeat_limit_size: 3
  generation:  # as BART was tuned to be run: a model that paraphrases stops early or loops under greedy search
    num_beams: 4
    length_penalty: 2.0
  tokenizer:
    read_ratio: 4  # references draw on more text than they hold
planner_epochs: 3

num_train_epochs: 1
per_device_train_batch_size: 1
per_device_eval_batch_size: 1
gradient_accumulation_steps: 2
learning_rate: 3.0e-5
warmup_steps: 0.1

lora_r: 16
lora_alpha: 32
with_peft:  # what changes under --use_peft
  learning_rate: 3.0e-4

logging_steps: 10
save_steps: 200
save_total_limit: 2
predict_with_generate: true
max_eval_samples: 100
