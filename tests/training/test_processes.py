"""Runs that need processes of their own."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from tomds import TomdsCollator
from tomds.configuration import FOLDER
from tomds.hub import load_model

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's loopback device and SIGKILL")

HERE = Path(__file__).parent


def launch(config, *arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "accelerate.commands.launch", "--config_file", FOLDER / "accelerate" / config]
    command += ["--num_processes", 2, "--main_process_ip", "127.0.0.1", "--main_process_port", port, *arguments]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr


def test_two_processes_give_the_update_of_one(command, run, tiny_writer, train_file, weights, tmp_path):
    flags = ["--model_name_or_path", tiny_writer, "--config_overrides", "dropout=0.0", "--optim", "sgd"]
    flags += ["--learning_rate", 0.5, "--validation_file", f"{train_file}:3", "--per_device_train_batch_size", 2]
    one, two = tmp_path / "one", tmp_path / "two"
    run(one, *flags, "--gradient_accumulation_steps", 2)
    launch("ddp.yaml", HERE.parents[1] / "train_hf.py", *command(two, *flags, "--gradient_accumulation_steps", 1))

    results = [json.loads((folder / "all_results.json").read_text()) for folder in (one, two)]
    assert [result["world_size"] for result in results] == [1, 2]
    assert results[0]["eval_rouge1"] == pytest.approx(results[1]["eval_rouge1"])
    torch.testing.assert_close(weights(two), weights(one), atol=1e-6, rtol=0)
    assert max((weight - weights(tiny_writer)[name]).abs().max() for name, weight in weights(two).items()) > 1e-3
    planners = [load_file(folder / "selector.safetensors") for folder in (one, two)]
    torch.testing.assert_close(*planners)


def test_a_killed_run_resumes_to_the_same_weights(command, run, tiny_folder, weights, tmp_path):
    flags = ["--model_name_or_path", tiny_folder, "--use_peft", "--max_steps", 7, "--save_steps", 3]
    alone, killed = tmp_path / "alone", tmp_path / "killed"
    run(alone, *flags)
    done = subprocess.run([sys.executable, HERE / "killed_run.py", *command(killed, *flags)], capture_output=True)
    assert done.returncode == -signal.SIGKILL, done.stderr
    assert (killed / "checkpoint-6").is_dir() and not (killed / "checkpoint-6" / "trainer_state.json").exists()

    saved = (killed / "checkpoint-3" / "optimizer.pt").stat().st_mtime_ns
    run(killed, *flags, "--resume_from_checkpoint", "latest", "--save_total_limit", 9)
    assert (killed / "checkpoint-3" / "optimizer.pt").stat().st_mtime_ns == saved  # it did not start again
    torch.testing.assert_close(weights(killed), weights(alone), atol=0, rtol=0)


def test_all_weights_resume_too(run, tiny_folder, weights, tmp_path):
    flags = ["--model_name_or_path", tiny_folder, "--max_steps", 5, "--save_steps", 3]
    run(tmp_path / "alone", *flags)
    run(tmp_path / "resumed", *flags, "--resume_from_checkpoint", tmp_path / "alone" / "checkpoint-3")
    torch.testing.assert_close(weights(tmp_path / "resumed"), weights(tmp_path / "alone"), atol=0, rtol=0)


def test_a_sharded_model_takes_steps_saves_and_reloads(tiny_folder, train_file, rows, tmp_path):
    launch("fsdp.yaml", HERE / "sharded_step.py", tiny_folder, train_file, tmp_path)
    model, tokenizer = load_model(tiny_folder)
    for _ in range(2):
        model.zero_grad()
        model(**TomdsCollator(tokenizer)(list(map(tokenizer.encode_example, rows)))).loss.backward()
        torch.optim.SGD(model.parameters(), lr=0.5).step()
    reloaded = type(model).from_pretrained(tmp_path)
    torch.testing.assert_close(reloaded.state_dict(), model.state_dict(), atol=1e-5, rtol=0)
