# The paper's model and optimizer, from scratch. See docs/wikisum.md.
# The paper gives no batch size, schedule or length of training: those here are ours.
from_scratch: true

num_train_epochs: 10
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
gradient_accumulation_steps: 1
learning_rate: 1.0e-4
adam_beta1: 0.9
adam_beta2: 0.998
weight_decay: 0.01  # GraphSum's; the paper's 5 cannot be meant
warmup_steps: 0.02

logging_steps: 100
save_steps: 5000
save_total_limit: 3
predict_with_generate: true
max_eval_samples: 1000
