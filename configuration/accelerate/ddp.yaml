# One copy of the model on each GPU of one machine. --num_processes overrides the count.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 8
mixed_precision: "no"  # train_hf.py chooses it
