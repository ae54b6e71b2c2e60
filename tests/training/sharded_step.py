"""One step under FSDP on two CPU processes. Trainer shards only on accelerators, so this wraps the model itself."""

import json
import sys
from pathlib import Path

import torch
from accelerate import FullyShardedDataParallelPlugin
from accelerate.utils.fsdp_utils import fsdp2_prepare_auto_wrap_policy
from torch import distributed
from torch.distributed.checkpoint.state_dict import StateDictOptions, get_model_state_dict
from torch.distributed.fsdp import fully_shard

from tomds import TomdsCollator
from tomds.hub import load_model
from tomds.training.sharding import gather_for_memories


def main(folder, data, output):
    distributed.init_process_group("gloo")
    assert distributed.get_world_size() == 2
    mesh = distributed.init_device_mesh("cpu", (2,))
    model, tokenizer = load_model(folder)
    plugin = FullyShardedDataParallelPlugin()  # from the config file
    layers = list(filter(fsdp2_prepare_auto_wrap_policy(plugin, model), model.modules()))
    assert len(layers) == 5
    for module in (*layers, model):
        fully_shard(module, mesh=mesh, reshard_after_forward=plugin.reshard_after_forward)
    gather_for_memories(model)

    examples = [tokenizer.encode_example(json.loads(line)) for line in Path(data).read_text("utf-8").splitlines()]
    batch = TomdsCollator(tokenizer)(examples[distributed.get_rank() :: 2])
    model(**batch, num_items_in_batch=sum(len(example["labels"]) for example in examples) / 2).loss.backward()
    torch.optim.SGD(model.parameters(), lr=0.5).step()

    whole = get_model_state_dict(model, options=StateDictOptions(full_state_dict=True))
    model.save_pretrained(output, state_dict=whole, is_main_process=distributed.get_rank() == 0)
    distributed.barrier()
    distributed.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
