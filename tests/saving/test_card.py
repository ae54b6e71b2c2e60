"""What a card claims, and whose cards may be replaced."""

import json
import shutil

import pytest
from huggingface_hub import ModelCard, ModelCardData
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file

from tomds import TomdsError
from tomds.hub import export, load_model
from tomds.hub.default import default_folder_name
from tomds.saving.model_card import is_generated
from tomds.saving.publishing import save_whole


@pytest.fixture
def folder(tiny_folder, tmp_path, monkeypatch):
    """A copy of the default model, for which the tiny one stands in."""
    monkeypatch.setenv("TOMDS_CACHE", str(tmp_path))
    shutil.copytree(tiny_folder, tmp_path / default_folder_name())
    config = tmp_path / default_folder_name() / "config.json"
    config.write_text(config.read_text().replace('"graph_sigma": 1.0,', ""))  # as if cached by an older release
    export(tmp_path / "copy")
    return tmp_path / "copy"


def exported_card(folder):
    export(folder.with_name("again"), folder)
    return (folder.with_name("again") / "README.md").read_text("utf-8")


def test_a_copy_of_the_default_model_has_its_results(folder):
    card = exported_card(folder)
    assert card == (folder / "README.md").read_text("utf-8")
    assert "Rated blind" in card and "## How it was trained" in card and "## Data and terms" in card
    assert "facebook/bart-base" in ModelCard(card).data.base_model


@pytest.mark.parametrize("changed", ["model.safetensors", "tokenizer_config.json"])
def test_a_changed_model_keeps_the_credits_but_not_the_results(folder, changed):
    if changed.endswith(".json"):
        (folder / changed).write_text(json.dumps(json.loads((folder / changed).read_bytes()) | {"read_ratio": 9}))
    else:
        weights = load_file(folder / changed)
        save_file(weights | {"lm_head.bias": weights["lm_head.bias"] + 1e-3}, folder / changed)
    with (folder / "NOTICE.md").open("a") as notice:
        notice.write("Then trained on the town's archive.\n")
    card = exported_card(folder)
    assert "ROUGE" not in card and "How it was trained" not in card
    assert "CC BY-SA 4.0" in card and "the town's archive" in card


def test_only_untouched_cards_count_as_generated(folder):
    ours = (folder / "README.md").read_text("utf-8")
    get_peft_model(load_model(folder)[0], LoraConfig(target_modules=["fc1"])).save_pretrained(folder / "peft")
    blanks = [(folder / "peft" / "README.md").read_text("utf-8"), str(ModelCard.from_template(ModelCardData()))]
    for card in (ours, *blanks):
        assert is_generated(card)
        assert not is_generated(f"{card}\nTrained on bridges.\n")
    assert not is_generated(ours.replace("license: other", "license: mit"))
    assert not is_generated("---\nlicense: mit\n---\n")


@pytest.mark.parametrize("content", ["---\ntags: [\n---\n# Mine\n", "---\n- a list\n---\n# Mine\n"])
def test_a_card_with_broken_metadata_is_still_the_users(folder, content):
    (folder / "README.md").write_text(content)
    assert exported_card(folder) == content


def test_an_unmerged_adapter_is_refused(folder):
    model, tokenizer = load_model(folder)
    with pytest.raises(TomdsError, match="merge_and_unload"):
        save_whole(get_peft_model(model, LoraConfig(target_modules=["fc1"])), tokenizer, folder / "out")
