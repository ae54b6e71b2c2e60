# Reproduces the shipped weights:
#   python train_hf.py default --data_dir DATA --output_dir runs/default --delta_file hub/weights/summarizer.safetensors
model_name_or_path: facebook/bart-large-cnn
preset: default
model:
  dropout: 0.0  # each example is seen once

train_file:  # FILE:N takes N of its examples
  - wiki.train.jsonl.gz:200
  - qmsum.train.jsonl.gz:30
  - squality.train.jsonl.gz:50
  - aclsum.train.jsonl.gz:45
  - quotesum.train.jsonl.gz:15
targets: supported
max_words: [25, 40, 60, 90, 120, 120, 150, 210, 300]

use_peft: true
lora_r: 8
lora_alpha: 16
lora_target_modules: [q_proj, k_proj, v_proj, out_proj, fc1, fc2]

num_train_epochs: 1
per_device_train_batch_size: 1
per_device_eval_batch_size: 1
gradient_accumulation_steps: 1
learning_rate: 4.0e-4
warmup_steps: 0.05
seed: 0

logging_steps: 10
save_steps: 80
save_total_limit: 3
predict_with_generate: true
