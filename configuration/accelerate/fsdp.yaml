# Weights, gradients and optimizer state sharded over the GPUs of one machine. --num_processes overrides the count.
compute_environment: LOCAL_MACHINE
distributed_type: FSDP
num_machines: 1
num_processes: 8
mixed_precision: "no"  # train_hf.py chooses it
fsdp_config:
  fsdp_version: 2
  fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP  # the layers that the model lists in _no_split_modules
  fsdp_reshard_after_forward: true
  fsdp_state_dict_type: FULL_STATE_DICT  # so that the result loads like any other model
  fsdp_cpu_ram_efficient_loading: false  # every process needs real weights, to warm-start and to hash a base
