import shutil
from dataclasses import replace

import pytest

from tomds import TomdsError, TomdsTokenizer
from tomds.training import cache_keys, examples
from tomds.training.arguments import DataArguments
from tomds.training.corpus import Corpus
from tomds.training.examples import DataFile
from tomds.training.preparation import Preparation, prepare


@pytest.fixture(scope="module")
def tokenizer(tiny_folder):
    return TomdsTokenizer.from_pretrained(tiny_folder, read_ratio=1)


def load(path, cap=None, seed=0):
    return examples.load(DataFile(str(path), cap, None), seed)


def test_a_row_without_documents_is_named(write_rows, rows, tmp_path):
    path = write_rows(tmp_path / "bad.jsonl", [rows[0], {"topic": "a", "summary": "b"}])
    with pytest.raises(TomdsError, match=r"bad\.jsonl, line 2: field 'documents' is missing"):
        load(path)


def test_training_builds_the_inputs_that_inference_does(write_rows, tokenizer, cases, tmp_path):
    topics = [cases.T, ["Orlen", "Bridge"], {"Orlen": 3, "Bridge": 1}, None]
    rows = [{"topic": topic, "documents": [cases.A, cases.B], "summary": cases.B} for topic in topics]
    prepared = prepare(load(write_rows(tmp_path / "a.jsonl", rows)), Preparation(tokenizer, max_words=[30]), "a")
    for topic, example in zip(topics, prepared, strict=True):
        for name, tensor in tokenizer.prepare([cases.A, cases.B], topic, 30).items():
            assert example[name] == tensor[0].tolist()


def test_lengths_are_drawn_by_the_seed_or_follow_the_reference(tokenizer, train_file, monkeypatch):
    asked, read = [], TomdsTokenizer.read
    monkeypatch.setattr(TomdsTokenizer, "read", lambda *args: asked.append(args[-1]) or read(*args))

    def lengths(**settings):
        asked.clear()
        list(map(Preparation(tokenizer, **settings), load(train_file)))
        return list(asked)

    assert lengths()[:3] == [4, 8, 13]
    assert set(lengths(max_words=[10, 50])) == {10, 50}
    assert lengths(max_words=[10, 50]) == lengths(max_words=[10, 50]) != lengths(max_words=[10, 50], seed=1)


def test_a_sentence_writer_learns_only_what_the_documents_bear_out(tiny_writer, write_rows, cases, tmp_path, caplog):
    tokenizer = TomdsTokenizer.from_pretrained(tiny_writer)
    borne_out = ["Floods closed the bridge in 1987.", "The bridge is 412 metres long."]
    invented = ["Repairs took 15 months.", "A famous painter lived nearby."]
    rows = [
        {"topic": cases.T, "documents": [cases.A, cases.B], "summary": " ".join(sentences)}
        for sentences in (invented, [borne_out[0], *invented, borne_out[1]])
    ]
    [example] = prepare(load(write_rows(tmp_path / "a.jsonl", rows)), Preparation(tokenizer), "a")
    assert "a: skipped 1 of 2 examples (1 no_aligned_sentence)" in caplog.text
    assert tokenizer.decode(example["labels"]) == "<s>{}</s><s>{}</s>".format(*borne_out)
    assert example["references"] == [" ".join(borne_out)]
    first, second = map(tokenizer.decode, example["input_ids"])
    assert "Floods closed" in first and "412 metres" in second and "412" not in first


def test_unreadable_examples_are_counted_and_skipped(write_rows, tokenizer, rows, tmp_path, caplog):
    empty = {**rows[0], "documents": [""]}
    assert len(prepare(load(write_rows(tmp_path / "a.jsonl", [empty, rows[0]])), Preparation(tokenizer), "a")) == 1
    assert "a: skipped 1 of 2 examples (1 no_text)" in caplog.text
    with pytest.raises(TomdsError, match="no example is left"):
        prepare(load(write_rows(tmp_path / "b.jsonl", [empty])), Preparation(tokenizer), "b")


def test_each_file_has_its_own_seeded_cap(tokenizer, train_file):
    data = DataArguments([f"{train_file.name}:3", train_file.name], data_dir=train_file.parent, max_train_samples=2)
    assert len(Corpus(data, 0).train(tokenizer)) == 5
    first, again, other = (list(load(train_file, 3, seed)["id"]) for seed in (0, 0, 1))
    assert first == again != other


def test_reading_runs_once(tiny_folder, tokenizer, train_file, monkeypatch):
    first = prepare(load(train_file), Preparation(tokenizer), "a")
    monkeypatch.setattr(TomdsTokenizer, "read", lambda *args: pytest.fail("read again"))
    fresh = TomdsTokenizer.from_pretrained(tiny_folder, read_ratio=1)
    assert prepare(load(train_file), Preparation(fresh), "a").to_list() == first.to_list()


def test_the_cache_key_follows_data_settings_reader_and_code(
    tiny_folder, tokenizer, train_file, write_rows, rows, tmp_path, monkeypatch
):
    data, usual = load(train_file), Preparation(tokenizer)
    keys = []
    for part in ("ranker", "selector", "parser", "checker"):
        folder = shutil.copytree(tiny_folder, tmp_path / part)
        copied = Preparation(TomdsTokenizer.from_pretrained(folder, read_ratio=1))
        assert copied.key(data) == usual.key(data)
        (folder / f"{part}.safetensors").write_bytes(b"retrained")
        keys.append(copied.key(data))
    others = [
        Preparation(TomdsTokenizer.from_pretrained(tiny_folder, read_ratio=2)),
        Preparation(TomdsTokenizer.from_pretrained(tiny_folder, read_ratio=1, sentence_task="fuse")),
        *(replace(usual, **change) for change in ({"seed": 1}, {"max_words": [9]})),
    ]
    keys += [preparation.key(data) for preparation in (usual, *others)]
    keys += [usual.key(load(write_rows(tmp_path / "edited.jsonl", rows[:count]))) for count in (1, 2)]
    read_text = cache_keys.Path.read_text
    for edited in ("selector.py", "sentences.py", "alignment.py"):
        monkeypatch.setattr(
            cache_keys.Path, "read_text", lambda path, e=edited, **kw: read_text(path, **kw) + "#" * (path.name == e)
        )
        keys.append(usual.key(data))
    assert len(set(keys)) == len(keys)


def test_workers_and_streams_prepare_the_same_examples(tokenizer, train_file, tmp_path):
    def prepared(**settings):
        return sorted(Corpus(DataArguments([str(train_file)], **settings), 0).train(tokenizer), key=str)

    assert prepared() == prepared(streaming=True) == prepared(preprocessing_num_workers=2, cache_dir=str(tmp_path))


def test_a_stream_trains(run, tiny_folder, train_file, tmp_path):
    trainer = run(
        tmp_path, "--model_name_or_path", tiny_folder, "--streaming", "--train_file", *[f"{train_file}:3"] * 2
    )
    assert trainer.state.global_step == 2
    assert len(list(trainer.train_dataset)) == 6
