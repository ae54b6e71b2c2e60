import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tomds.app import batch
from tomds.app.results import ResultFile
from tomds.app.summarizer import Summarizer
from tomds.errors import TomdsError
from tomds.evaluation.baselines import load_baseline

BATCH = ("batch", "data.jsonl", "--output", "out.jsonl", "--model", "lead")
OUTPUT = Path("out.jsonl")

# The operating system kills a process in the middle of the write that passes its limit on file size.
KILLED_AT_BYTE = """
import resource, signal, sys
from tomds.app.cli import main
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
main(sys.argv[1:])
"""


def write_data(count, replacing=None):
    lines = {
        row: json.dumps({"id": f"c{row}", "topic": "bridge", "documents": [f"The bridge has {row} lamps."]})
        for row in range(1, count + 1)
    }
    Path("data.jsonl").write_text("\n".join((lines | (replacing or {})).values()) + "\n")


def records():
    return [json.loads(line) for line in OUTPUT.read_text().splitlines()]


def assert_each_row_once(count):
    found = sorted((record["row"], record["id"], record["summary_text"]) for record in records())
    assert found == [(row, f"c{row}", f"The bridge has {row} lamps.") for row in range(1, count + 1)]


def test_a_finished_batch_is_not_run_again(tomds, monkeypatch):
    write_data(3)
    assert tomds(*BATCH)[:2] == (0, "")
    monkeypatch.setattr(batch, "load_summarizer", lambda *_: pytest.fail("the model was loaded"))
    assert tomds(*BATCH).status == 0
    assert_each_row_once(3)


def test_a_bad_row_is_reported_and_is_redone_once_corrected(tomds):
    write_data(4, {2: '{"topic": "bridge"}', 3: "{oops"})
    for _ in range(2):
        status, _, err = tomds(*BATCH)
        assert status == 1 and "2 of 4 rows failed" in err
        assert [record["status"] for record in records()] == ["ok", "error", "error", "ok"]
    assert "data.jsonl, line 2: field 'documents' is missing" in records()[1]["error"]
    write_data(4)
    assert tomds(*BATCH).status == 0
    assert_each_row_once(4)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError("too big"), "MemoryError: too big"),
        (TomdsError("cannot load the ranker"), "cannot load the ranker"),
    ],
)
def test_results_are_written_as_they_come_and_a_crash_only_puts_off_its_row(tomds, monkeypatch, error, message):
    written = []

    def summarize(documents, topic, max_words):
        written.append(len(records()))
        if "2" in documents[0]:
            raise error
        return load_baseline("lead")(documents, topic, max_words)

    monkeypatch.setattr(batch, "load_summarizer", lambda *_: Summarizer(summarize))
    write_data(3)
    assert f"data.jsonl, row 2: {message}" in tomds(*BATCH).err
    assert written == [0, 1, 2]
    assert [record["status"] for record in records()] == ["ok", "error", "ok"]
    monkeypatch.setattr(batch, "load_summarizer", lambda *_: Summarizer(load_baseline("lead")))
    assert tomds(*BATCH).status == 0
    assert_each_row_once(3)


def test_a_row_may_hold_records_and_its_own_limit(tomds, monkeypatch, stub_model):
    monkeypatch.setattr(batch, "load_summarizer", lambda *_: stub_model)
    row = {"documents": [{"title": "Notice", "text": "The bridge is shut."}]}
    write_data(2, {1: json.dumps({**row, "max_words": 4}), 2: json.dumps(row)})
    assert tomds(*BATCH, "--max-words", 3).status == 0
    assert [record["status"] for record in records()] == ["ok", "limit_too_small"]
    assert records()[0]["sentences"][0]["sources"][0]["context"] == "Notice"


def test_a_killed_batch_resumes(tomds):
    write_data(200, {20: "{oops"})
    process = subprocess.Popen([sys.executable, "-m", "tomds.app", *BATCH], stderr=subprocess.PIPE)
    with process:
        next(line for line in process.stderr if b"line 20" in line)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    write_data(200)
    assert tomds(*BATCH).status == 0
    assert_each_row_once(200)


def test_a_batch_killed_in_the_middle_of_a_line_resumes(tomds):
    write_data(8)
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_BYTE, *BATCH], capture_output=True)
    assert killed.returncode == -signal.SIGXFSZ and not OUTPUT.read_bytes().endswith(b"\n")
    assert tomds(*BATCH).status == 0
    assert_each_row_once(8)


def test_only_the_last_process_to_finish_reports_failure(tomds, monkeypatch):
    write_data(4, {2: "{oops"})
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("RANK", "1")
    assert tomds(*BATCH).status == 0
    assert [record["row"] for record in records()] == [2, 4]
    monkeypatch.setenv("RANK", "0")
    assert tomds(*BATCH).status == 1
    assert [record["row"] for record in records()] == [2, 4, 1, 3]


def test_accelerate_launch_shards_a_batch(tomds):
    write_data(40)
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    address = ["--main_process_ip", "127.0.0.1", "--main_process_port", "0"]
    subprocess.run([*launcher, *address, "-m", "tomds.app", *BATCH], capture_output=True, check=True)
    assert_each_row_once(40)


def test_overlapping_writers_add_a_row_once(tmp_path):
    path = tmp_path / "out.jsonl"
    first = ResultFile(path, {1: "broken", 2: "b", 3: "c"})
    first.add(1, {"status": "error"})
    first.add(2, {"status": "ok"})
    second = ResultFile(path, {1: "a", 2: "b", 3: "c"})
    second.add(3, {"status": "ok"})
    first.add(3, {"status": "ok"})
    assert [json.loads(line)["row"] for line in path.read_text().splitlines()] == [2, 3]


def test_results_of_other_data_or_settings_are_neither_mixed_nor_lost(tomds):
    write_data(2)
    tomds(*BATCH)
    before = OUTPUT.read_bytes()
    assert "row 1 was summarized from other data" in tomds(*BATCH, "--max-words", 50).err
    write_data(2, {2: '{"documents": ["The bridge is shut."]}'})
    assert "row 2 was summarized from other data" in tomds(*BATCH).err
    assert OUTPUT.read_bytes() == before


@pytest.mark.parametrize("content", ["My notes", '{"id": 1}\n', '{"documents": ["Shut."]}'])
def test_another_file_is_never_overwritten(tomds, content):
    write_data(1)
    OUTPUT.write_text(content)
    status, _, err = tomds(*BATCH)
    assert status == 1 and "out.jsonl: is not the output of a batch" in err
    assert OUTPUT.read_text() == content


def test_missing_data_leaves_no_output(tomds):
    status, _, err = tomds(*BATCH)
    assert status == 1 and "data.jsonl: no such file" in err
    assert os.listdir() == []
