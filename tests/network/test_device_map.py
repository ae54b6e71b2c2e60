"""A model that Accelerate spreads over two devices, which are simulated on the CPU."""

import copy

import pytest
import torch
from accelerate import dispatch_model
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from tomds.hub import load_model

FIRST, SECOND = torch.device("cpu", 0), torch.device("cpu", 1)


class TwoDevices(TorchFunctionMode):
    """Remembers the device of each storage, and refuses to mix two, as CUDA does."""

    def __init__(self):
        super().__init__()
        self.on_second = {}  # holds the storages, so that no address is used again

    def device(self, tensor):
        return SECOND if tensor.untyped_storage()._cdata in self.on_second else FIRST

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function == Tensor.device.__get__:
            return self.device(args[0])
        leaves = tree_leaves((args, kwargs))
        devices = [self.device(leaf) for leaf in leaves if isinstance(leaf, Tensor) and leaf.dim()]
        named = [torch.device(leaf) for leaf in leaves if isinstance(leaf, torch.device | str) and "cpu" in str(leaf)]
        target = (named or devices[-1:] or [FIRST])[0]
        result = function(*args, **kwargs)
        if function is Tensor.to:
            result = args[0] if (target, result.dtype) == (self.device(args[0]), args[0].dtype) else result.clone()
        else:
            assert len(set(devices)) < 2, f"{function} got tensors on two devices"
        for tensor in tree_leaves(result) if target == SECOND else ():
            if isinstance(tensor, Tensor):
                self.on_second[tensor.untyped_storage()._cdata] = tensor.untyped_storage()
        return result


def parts(model, module, name=""):
    """The smallest that `device_map="auto"` may place."""
    if type(module).__name__ in model._no_split_modules or not list(module.children()):
        return [name]
    return [part for key, child in module._modules.items() for part in parts(model, child, f"{name}.{key}".lstrip("."))]


@pytest.mark.filterwarnings("ignore:The following device_map keys")  # the decoder's name for the shared embeddings
@pytest.mark.parametrize("tied", [True, False])
@pytest.mark.parametrize("place", [lambda index: index % 2, lambda index: 1 - index % 2, lambda index: 1])
def test_outputs_do_not_depend_on_where_the_parts_are(build_tiny, cases, tied, place):
    extras = {"document_weights": "learned", "use_sentence_graph": True, "max_position_embeddings": 512}
    model, tokenizer = build_tiny(tie_word_embeddings=tied, learned_positions=tied, cross_paragraph_layers=1, **extras)
    inputs = tokenizer.prepare([cases.A, cases.B], cases.T)
    labels = torch.tensor([tokenizer.encode_summary(cases.A)])

    @torch.no_grad()
    def outputs(model):
        return model(**inputs, labels=labels).loss, model.generate(**inputs, max_length=5)

    names = parts(model, model)
    shared = [name for name in names if name.endswith(".tokens") or (tied and name == "lm_head")]
    device_map = {name: f"cpu:{0 if name in shared else place(index)}" for index, name in enumerate(names)}
    spread = copy.deepcopy(model)
    with TwoDevices():
        dispatch_model(spread, device_map, main_device="cpu:0")
        assert {weight.device for weight in spread.parameters()} == {FIRST, SECOND}
        found = outputs(spread)
    torch.testing.assert_close(found, outputs(model))


def test_an_automatic_map_that_splits_the_model_loads_and_runs(tiny_folder, tmp_path, cases):
    whole, tokenizer = load_model(tiny_folder)
    room = {"cpu": whole.get_memory_footprint() * 3 // 4}
    split = type(whole).from_pretrained(tiny_folder, device_map="auto", max_memory=room, offload_folder=tmp_path)
    assert set(split.hf_device_map.values()) == {"cpu", "disk"}
    inputs = tokenizer.prepare([cases.A, cases.B], cases.T)
    with torch.no_grad():
        torch.testing.assert_close(split(**inputs).logits, whole(**inputs).logits)
