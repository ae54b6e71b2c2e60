"""Steps under FSDP on two CPU processes. Accelerator shards only on accelerators, so this calls its function."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import torch
from accelerate import FullyShardedDataParallelPlugin, PartialState
from accelerate.utils import fsdp2_prepare_model
from torch import distributed
from torch.distributed.checkpoint.state_dict import StateDictOptions, get_model_state_dict

from tomds import TomdsCollator
from tomds.hub import load_model


def main(folder, data, output):
    state = PartialState(cpu=True)
    assert distributed.get_world_size() == 2
    model, tokenizer = load_model(folder)
    accelerator = SimpleNamespace(
        state=SimpleNamespace(fsdp_plugin=FullyShardedDataParallelPlugin()),  # from the config file
        torch_device_mesh=distributed.init_device_mesh("cpu", (2,), mesh_dim_names=("dp_shard",)),
        parallelism_config=SimpleNamespace(fsdp_dim_names=["dp_shard"]),
        mixed_precision="no",
        device=state.device,
        is_main_process=state.is_main_process,
    )
    model = fsdp2_prepare_model(accelerator, model)
    assert all(weight.to_local().numel() <= (weight.numel() + 1) / 2 + 64 for weight in model.parameters())

    examples = [tokenizer.encode_example(json.loads(line)) for line in Path(data).read_text("utf-8").splitlines()]
    batch = TomdsCollator(tokenizer)(examples[distributed.get_rank() :: 2])
    for _ in range(2):
        model.zero_grad()
        model(**batch, num_items_in_batch=sum(len(example["labels"]) for example in examples) / 2).loss.backward()
        torch.optim.SGD(model.parameters(), lr=0.5).step()

    whole = get_model_state_dict(model, options=StateDictOptions(full_state_dict=True))
    model.save_pretrained(output, state_dict=whole, is_main_process=distributed.get_rank() == 0)
    distributed.barrier()
    distributed.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
