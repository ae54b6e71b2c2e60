"""The readers, on small files written here in each release's layout."""

import json
import os
import re
import string

import pytest
import torch

from tomds import TomdsError
from tomds.training.wikisum import build_wikisum
from tomds.training.wikisum.__main__ import main
from tomds.training.wikisum.punctuation import close_up


def only(splits, name):
    assert list(splits) == [name]
    [row] = splits[name]
    assert list(row) == ["id", "topic", "documents", "summaries"]
    return row["topic"], row["documents"], row["summaries"]


@pytest.fixture(scope="module")
def pieces(tmp_path_factory, corpus):
    sentencepiece = pytest.importorskip("sentencepiece")
    prefix = tmp_path_factory.mktemp("pieces") / "spm"
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(corpus[:3]),
        model_prefix=str(prefix),
        vocab_size=70,
        user_defined_symbols=["<S>", "</S>", "<PAD>", "<T>", "<P>", "<Q>"],
        hard_vocab_limit=False,
        minloglevel=2,
    )
    return f"{prefix}.model", sentencepiece.SentencePieceProcessor(model_file=f"{prefix}.model")


def test_tensor2tensor(tmp_path):
    tfrecord = pytest.importorskip("tfrecord")
    subwords = ["<pad>_", "<EOS>_", "or", "len_", "bridge_", "<_", "EOT_", ">_", " . _", "caf", "\\233;_", "\\u_"]
    (tmp_path / "vocab").write_text("".join(f"'{subword}'\n" for subword in subwords))
    path = tmp_path / "wikisum_web-dev-00000-of-00001"
    writer = tfrecord.TFRecordWriter(str(path))
    fields = {"inputs": [2, 3, 4, 5, 6, 7, 4, 9, 10, 11, 4, 8, 1], "targets": [4, 8, 2, 3, 1]}
    writer.write({name: (ids, "int") for name, ids in {**fields, "section_boundaries": [2, 4]}.items()})
    writer.close()
    splits = build_wikisum("tensor2tensor", [path], tmp_path / "vocab")
    assert only(splits, "validation") == ("orlen bridge", ["bridge café_bridge."], ["bridge."])

    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(TomdsError, match="is damaged"):
        build_wikisum("tensor2tensor", [path], tmp_path / "vocab")
    with pytest.raises(TomdsError, match="--vocabulary"):
        build_wikisum("tensor2tensor", [path])


@pytest.mark.parametrize(
    "text",
    [
        "the u.s. army didn't cross o'neill's bridge (built 1931). it's a long-span truss; why?",
        "it cost $3.5 million, or 1,200,000 crowns (4%), on may 3, 1931. 412 men came at 10:30 a.m. and left.",
        """he said: "it is 'safe' now." the traders' union and the pilots' guild said "no".""",
        "see https://www.example.org/a_b, e.g. for i/o. that was john's. a. smith wrote it!",
    ],
)
def test_tensor2tensors_spaces_around_punctuation_are_undone(text):
    assert close_up(" ".join(re.sub(f"[{re.escape(string.punctuation)}]", r" \g<0> ", text).split())) == text


@pytest.mark.parametrize(("release", "name"), [("hiersumm", "WIKI.test.0.pt"), ("graphsum", "WIKI.test.0.json")])
def test_ranked_releases(tmp_path, pieces, cases, release, name):
    vocabulary, encoder = pieces
    source = encoder.encode([cases.T + "<T>", cases.A, "", cases.B, cases.A])
    rows, path = [{"src": source, "tgt": [4], "tgt_str": "<t> It opened. </t><Q>It closed."}], tmp_path / name
    if release == "hiersumm":
        torch.save(rows, path, _use_new_zipfile_serialization=False)
    else:
        path.write_text(json.dumps([{**rows[0], "sim_graph": [[1]]}]))
    lead = ["It opened. It closed."]
    assert only(build_wikisum(release, [path], vocabulary), "test") == (cases.T, [cases.A, cases.B], lead)
    untitled = build_wikisum(release, [path], vocabulary, untitled=True)
    assert only(untitled, "test") == ("", [cases.T, cases.A, cases.B], lead)


@pytest.mark.parametrize("zipped", [True, False])
def test_a_pickle_that_holds_code_is_refused(tmp_path, pieces, zipped):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save([MakesFolder()], tmp_path / "WIKI.train.0.pt", _use_new_zipfile_serialization=zipped)
    with pytest.raises(TomdsError, match="plain lists and dicts"):
        build_wikisum("hiersumm", [tmp_path / "WIKI.train.0.pt"], pieces[0])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "summary", [{"text": ["One.", "Two."], "topic": [0, 1]}, [{"text": "One.", "topic": 0}, {"text": "Two."}]]
)
def test_wiki_cat_sum(tmp_path, write_rows, cases, summary):
    row = {"title": cases.T, "paragraphs": [cases.A, cases.B], "summary": summary}
    splits = build_wikisum("wiki_cat_sum", [write_rows(tmp_path / "train-animal.jsonl", [row])])
    assert only(splits, "train") == (cases.T, [cases.A, cases.B], ["One. Two."])
    with pytest.raises(TomdsError, match="film.jsonl, line 2: field 'title' is missing"):
        build_wikisum("wiki_cat_sum", [write_rows(tmp_path / "film.jsonl", [row, {"summary": summary}])])


def test_repeated_paragraphs_and_empty_sources_are_dropped(tmp_path, write_rows, cases):
    documents = [f"{cases.A}\n\n{cases.B}", " ", cases.B.upper(), f"{cases.A}\n\n{cases.C}"]
    rows = [{"topic": cases.T, "documents": sources, "summary": "Lead."} for sources in (documents, ["", "\n"])]
    splits = build_wikisum("jsonl", [write_rows(tmp_path / "train.jsonl", rows)])
    assert only(splits, "train")[1] == [documents[0], cases.C]
    with pytest.raises(TomdsError, match="no example"):
        build_wikisum("jsonl", [write_rows(tmp_path / "empty.jsonl", rows[1:])])


def test_the_split_is_90_5_5_whatever_the_order_and_the_files(tmp_path, write_rows):
    rows = [{"topic": f"Article {number}", "documents": ["Text."], "summary": "Lead."} for number in range(2000)]
    whole = build_wikisum("jsonl", [write_rows(tmp_path / "all.jsonl", rows)])
    assert whole.num_rows == pytest.approx({"train": 1800, "validation": 100, "test": 100}, abs=30)
    files = [write_rows(tmp_path / f"{start}.jsonl", rows[start::2][::-1]) for start in (0, 1)]
    for name, split in build_wikisum("jsonl", files, num_proc=2).items():
        assert set(split["topic"]) == set(whole[name]["topic"])


def test_the_command_writes_files_that_train(tmp_path, train_file, run, tiny_folder):
    assert main(["jsonl", str(train_file), "--output_dir", str(tmp_path)]) == 0
    trainer = run(tmp_path / "out", "--model_name_or_path", tiny_folder, "--train_file", tmp_path / "train.parquet")
    assert len(trainer.train_dataset) == 8
    assert main(["jsonl", str(tmp_path / "absent.jsonl"), "--output_dir", str(tmp_path)]) == 1
