"""Every release loads what earlier releases saved, and gets the same outputs."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from peft import PeftModel, get_peft_model_state_dict
from safetensors.torch import load_file

from tomds import TomdsError, TomdsForConditionalGeneration
from tomds.configuration_tomds import FORMAT_VERSION
from tomds.hub import load_model
from tomds.saving.adapters import BASE_VARIABLE
from tomds.selection.ranker import SentenceRanker

FORMAT_1 = pytest.mark.parametrize("root", [1], indirect=True)


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def root(request, tmp_path, monkeypatch, tiny_shipped):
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
    expected = recorded[name]["numbers"]
    expected.pop("scores", None)  # from heads of format 1's ranker, whose job the selector has taken
    torch.testing.assert_close({kind: found["numbers"][kind] for kind in expected}, expected, atol=1e-4, rtol=0)


@FORMAT_1
def test_a_format_1_ranker_keeps_its_encoder_and_first_pass(root):
    saved = load_file(root / "model" / "ranker.safetensors")
    kept = {name: each.float() for name, each in saved.items() if name.startswith(("encoder.", "first_pass."))}
    loaded = SentenceRanker.load(root / "model" / "ranker.safetensors", "float32").state_dict()
    torch.testing.assert_close(dict(loaded), kept, atol=0, rtol=0)


@FORMAT_1
@pytest.mark.parametrize("name", ["model", "adapter"])
def test_format_1_is_saved_again_as_todays_with_the_packages_selector_and_checker(root, name, tiny_shipped):
    config = root / name / "config.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | {"draft_bonus": 3.0}))
    model, tokenizer = load_model(root / name)
    assert tokenizer.sentence_task is None
    for part in (model, tokenizer):
        part.save_pretrained(root / "again")
    origins = {part: root / name / f"{part}.safetensors" for part in ("ranker", "parser")}
    origins |= {part: Path(tiny_shipped[f"{part}_file"]) for part in ("selector", "checker")}
    for part, origin in origins.items():
        assert (root / "again" / f"{part}.safetensors").read_bytes() == origin.read_bytes(), part
    for file in ("config.json", "tokenizer_config.json"):
        settings = json.loads((root / "again" / file).read_bytes())
        assert settings["format_version"] == FORMAT_VERSION and "draft_bonus" not in settings


@pytest.mark.parametrize("root", [2], indirect=True)
@pytest.mark.parametrize("part", ["ranker", "selector", "parser", "checker"])
@pytest.mark.parametrize("name", ["model", "adapter"])
def test_since_format_2_the_package_stands_in_for_no_missing_file(root, name, part):
    (root / name / f"{part}.safetensors").unlink()
    with pytest.raises(TomdsError, match=f"lacks {part}.safetensors;"):
        load_model(root / name)
