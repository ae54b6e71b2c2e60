# Reproduces the shipped weights:
#   python train_hf.py default --data_dir DATA --output_dir runs/default --delta_file hub/weights/summarizer.safetensors
model_name_or_path: facebook/bart-large-cnn
preset: default

train_file:  # FILE:N takes N of its examples
  - wiki.train.jsonl.gz:600
  - qmsum.train.jsonl.gz:400
  - squality.train.jsonl.gz
  - aclsum.train.jsonl.gz
  - quotesum.train.jsonl.gz
targets: supported
max_words: [30, 60, 90, 120, 150]

use_peft: true
lora_r: 16
lora_alpha: 32
lora_target_modules: [q_proj, k_proj, v_proj, out_proj, fc1, fc2]

num_train_epochs: 1
per_device_train_batch_size: 1
per_device_eval_batch_size: 1
gradient_accumulation_steps: 4
learning_rate: 3.0e-4
warmup_steps: 0.05
seed: 0

logging_steps: 10
save_steps: 50
save_total_limit: 3
predict_with_generate: true
