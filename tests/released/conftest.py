import pytest
import torch

from tomds import TomdsCollator
from tomds.hub import load_pipeline


@pytest.fixture(scope="session")
def outputs():
    """What a saved model gives for one example: numbers, which may differ by rounding, and the rest."""

    def of(folder, example):
        summarize = load_pipeline(folder, precision="float32", device="cpu")
        model, tokenizer = summarize.model, summarize.tokenizer
        inputs = TomdsCollator(tokenizer)([tokenizer.encode_example(example)])
        with torch.no_grad():
            logits = model(**inputs).logits[0, -1, :32].tolist()
        labels = inputs.pop("labels")
        passages = summarize.analyze(example["documents"], example["topic"])["paragraphs"]
        return {
            "numbers": {"logits": logits, "scores": [passage["score"] for passage in passages]},
            "exact": {
                "labels": labels[0].tolist(),
                "parses": [{name: passage[name] for name in ("document", "edus", "heads")} for passage in passages],
                "generated": model.generate(**inputs)[0].tolist(),
                "summary": summarize(example)[0]["summary_text"],
            },
        }

    return of
