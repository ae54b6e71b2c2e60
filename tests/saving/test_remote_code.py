"""The one file of code that a saved folder carries."""

import pickle
import shutil
import traceback
from importlib import metadata

import pytest
from huggingface_hub import ModelCard
from transformers import AutoConfig, AutoModel, AutoTokenizer, pipeline

from tomds.hub import export, load_model, load_pipeline
from tomds.remote_code import sources
from tomds.remote_code.writing import CODE_FILE


@pytest.fixture(autouse=True)
def module_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "modules"
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(folder))


def test_each_part_saves_the_same_one_file_with_the_sources_word_for_word(tiny_folder, tmp_path):
    model, tokenizer = load_model(tiny_folder)
    remote = AutoTokenizer.from_pretrained(tiny_folder, trust_remote_code=True)
    for index, part in enumerate((model, model.config, tokenizer, remote)):
        part.save_pretrained(tmp_path / str(index))
        (code,) = (tmp_path / str(index)).glob("*.py")
        assert code.read_bytes() == (tiny_folder / CODE_FILE).read_bytes()
    assert (sources.PACKAGE / "network/attention.py").read_text("utf-8") in code.read_text("utf-8")


def test_saved_classes_pickle_and_their_tracebacks_show_the_source(tiny_folder, cases):
    tokenizer = AutoTokenizer.from_pretrained(tiny_folder, trust_remote_code=True)
    assert pickle.loads(pickle.dumps(tokenizer)).encode_summary(cases.A) == tokenizer.encode_summary(cases.A)
    with pytest.raises(ValueError) as caught:
        tokenizer.prepare([cases.A], max_words=0)
    frame = traceback.extract_tb(caught.tb)[-1]
    assert frame.filename.endswith(f"{CODE_FILE}/limits.py") and frame.line.startswith("raise TomdsError")


@pytest.mark.parametrize("part", [0, 1])
def test_saving_either_part_into_a_format_1_folder_leaves_no_old_code_in_use(tiny_folder, tmp_path, cases, part):
    folder = shutil.copytree(tiny_folder, tmp_path / "old")
    for kind in ("configuration", "tokenization", "modeling", "pipeline"):
        (folder / f"{kind}_tomds.py").write_text("raise RuntimeError('the code of 0.1.0')\n")
    for file in (folder / "config.json", folder / "tokenizer_config.json"):
        text = file.read_text("utf-8")
        for kind, name in (("configuration", "Config"), ("tokenization", "Tokenizer"), ("pipeline", "Pipeline")):
            text = text.replace(f"modeling_tomds.Tomds{name}", f"{kind}_tomds.Tomds{name}")
        file.write_text(text, "utf-8")
    load_model(folder)[part].save_pretrained(folder)
    summarize = pipeline("summarization", model=folder, trust_remote_code=True)
    assert summarize([cases.B], topic=cases.T) == load_pipeline(tiny_folder)([cases.B], topic=cases.T)
    assert type(AutoTokenizer.from_pretrained(folder, trust_remote_code=True)) is type(summarize.tokenizer)


def test_requirements_come_from_the_imports_and_floors_from_setup(tmp_path, monkeypatch):
    (tmp_path / "a.py").write_text("import re, yaml\nfrom tomds.part import (\n    b,\n)\n")
    (tmp_path / "part").mkdir()
    (tmp_path / "part/__init__.py").touch()
    (tmp_path / "part/b.py").write_text("import scipy\ntry:\n    import peft\nexcept ImportError:\n    pass\n")
    (tmp_path / "part/unused.py").write_text("import nltk\n")
    monkeypatch.setattr(sources, "PACKAGE", tmp_path)
    assert sources.requirements_of(sources.sources_of("a")) == ["pyyaml", "scipy>=1.15"]


def test_the_card_gives_the_floors_and_loading_refuses_what_is_below_them(tiny_folder, tmp_path, monkeypatch):
    export(tmp_path / "floors", tiny_folder)
    card = ModelCard.load(tmp_path / "floors" / "README.md").text
    assert '"torch>=2.13"' in card and '"transformers>=5.27"' in card and '"regex"' in card
    installed = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "5.20.0" if name == "transformers" else installed(name))
    with pytest.raises(ImportError, match='transformers is 5.20.0. Run: pip install "transformers>=5.27"'):
        AutoConfig.from_pretrained(tmp_path / "floors", trust_remote_code=True)
    monkeypatch.setattr(metadata, "version", installed)
    assert AutoModel.from_pretrained(tmp_path / "floors", trust_remote_code=True).config.model_type == "tomds"
