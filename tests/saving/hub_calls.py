"""What a user does. These run in a process whose Hub is the stand-in, since the client reads its address on import."""

import contextlib
import io
import os
import pickle
import sys
import tempfile
from pathlib import Path
from unittest import mock

import huggingface_hub
from datasets import Dataset
from transformers import Trainer, TrainingArguments, pipeline

from tomds import TomdsCollator, TomdsForConditionalGeneration
from tomds.app import cli
from tomds.hub import load_model, load_pipeline
from tomds.training import run


def start(endpoint, temporary):
    assert endpoint == huggingface_hub.constants.ENDPOINT
    tempfile.tempdir = temporary
    # A spawned process inherits the path, where another test's cache of remote code would hide this user's.
    sys.path[:] = [entry for entry in sys.path if not Path(entry, "transformers_modules").is_dir()]


def _outcome(main, arguments, environment):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.dict(os.environ, environment),
        mock.patch("huggingface_hub.utils._http.time.sleep"),  # the waits between the client's own retries
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        return main(list(map(str, arguments))), out.getvalue(), err.getvalue()


def tomds(*arguments, **environment):
    return _outcome(cli.main, arguments, environment)


def train_hf(*arguments, **environment):
    return _outcome(run.main, arguments, environment)


def push_model(folder, repo_id, **options):
    load_model(folder)[0].push_to_hub(repo_id, **options)


def push_pipeline(folder, repo_id, **options):
    load_pipeline(folder).push_to_hub(repo_id, **options)


def push_stock_trainer(folder, output, rows):
    model, tokenizer = load_model(folder)
    data = Dataset.from_list([tokenizer.encode_example(row) for row in rows])
    arguments = TrainingArguments(output, max_steps=1, learning_rate=0.01, use_cache=True, use_cpu=True)
    trainer = Trainer(model, arguments, TomdsCollator(tokenizer), data, processing_class=tokenizer)
    trainer.train()
    trainer.push_to_hub()


def snippets(code):
    exec(code, {})


def pass_on(repo_id, copy_id, **options):
    """Loads a model instance, and gives its pipeline's setting and the model's pickle."""
    model = TomdsForConditionalGeneration.from_pretrained(repo_id, **options)
    with mock.patch.dict(os.environ, HF_TOKEN=""):  # so that only the model's own token can fetch the tokenizer
        model.push_to_hub(copy_id, token=options["token"])
        return pipeline("summarization", model=model).tokenizer.max_paragraphs, pickle.dumps(model)


def load_remote(repo_id, cases):
    """None if it fails: the saved code's own errors cannot be sent to another process."""
    with mock.patch("huggingface_hub.utils._http.time.sleep"), contextlib.suppress(OSError, ValueError):
        return pipeline("summarization", model=repo_id, trust_remote_code=True)([cases.B], topic=cases.T)
