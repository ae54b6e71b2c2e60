"""Every release loads what earlier releases saved, and gets the same outputs."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from peft import PeftModel, get_peft_model_state_dict
from safetensors.torch import load_file

from tomds import TomdsForConditionalGeneration
from tomds.configuration_tomds import FORMAT_VERSION
from tomds.saving.adapters import BASE_VARIABLE


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def root(request, tmp_path, monkeypatch):
    kept = Path(__file__).with_name(f"format-{request.param}")
    shutil.unpack_archive(kept / "saved.tar.xz", tmp_path, filter="data")
    shutil.copy(kept / "outputs.json", tmp_path)
    monkeypatch.setenv(BASE_VARIABLE, str(tmp_path / "model"))
    return tmp_path


def test_no_weight_is_missing_or_unexpected(root):
    model, report = TomdsForConditionalGeneration.from_pretrained(root / "model", output_loading_info=True)
    assert not any(report.values()), report
    # PEFT passes over weights that it has no place for.
    loaded = get_peft_model_state_dict(PeftModel.from_pretrained(model, root / "adapter"), save_embedding_layers=False)
    torch.testing.assert_close(loaded, load_file(root / "adapter" / "adapter_model.safetensors"), atol=0, rtol=0)


@pytest.mark.parametrize("name", ["model", "adapter"])
def test_the_recorded_outputs_are_reproduced(root, name, outputs):
    recorded = json.loads((root / "outputs.json").read_bytes())
    found = json.loads(json.dumps(outputs(root / name, recorded["example"], recorded["features"])))
    assert found["exact"] == recorded[name]["exact"]
    torch.testing.assert_close(found["numbers"], recorded[name]["numbers"], atol=1e-4, rtol=0)
