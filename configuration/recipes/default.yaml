# Trains the writer on all its labels; hub/MODEL_CARD.md says how much of them the shipped one saw.
# From the repository's root:
#   python train_hf.py default --data_dir DATA --output_dir runs/default --delta_file hub/weights/writer.safetensors
model_name_or_path: facebook/bart-base
preset: default
model:
  cross_paragraph_layers: 4
  dropout: 0.0

sentence_file:  # FILE:N takes N of its sentences
  - hub/labels/condensed.train.jsonl.gz
  - hub/labels/judged.train.jsonl.gz
  - hub/labels/edits.train.jsonl.gz
  - edits.train.jsonl.gz

use_peft: true
lora_r: 64
lora_alpha: 64
lora_target_modules: [q_proj, k_proj, v_proj, out_proj, fc1, fc2]

num_train_epochs: 1
per_device_train_batch_size: 16
per_device_eval_batch_size: 1
gradient_accumulation_steps: 1
train_sampling_strategy: group_by_length
learning_rate: 4.0e-4
warmup_steps: 20
adam_beta2: 0.98
weight_decay: 0.01
max_grad_norm: 2.0
seed: 0

logging_steps: 20
save_steps: 200
save_total_limit: 3
predict_with_generate: true
