import pytest
import torch

from tomds import TomdsCollator
from tomds.hub import load_pipeline
from tomds.selection.selector import Window


@pytest.fixture(scope="session")
def outputs():
    """What the saved weights give: numbers, which may differ by rounding, and the rest.

    The model gets recorded `features`, since a later release may choose other sentences with the same weights.
    """

    def of(folder, example, features):
        summarize = load_pipeline(folder, precision="float32", device="cpu")
        model, tokenizer, reader = summarize.model, summarize.tokenizer, summarize.tokenizer.reader
        inputs = TomdsCollator(tokenizer)([features])
        with torch.no_grad():
            logits = model(**inputs).logits[0, -1, :32].tolist()
        del inputs["labels"]
        ids = reader.selector.tokenizer.encode(example["topic"], example["summary"]).ids
        verdicts = reader.selector([Window(ids, [0], [(4, len(ids))], {})]).verdicts[0].tolist()
        checked = reader.checker([(example["documents"][0], example["summary"])])[0].tolist()
        (parse,) = reader.parser.parse([example["documents"]])
        return {
            "numbers": {"logits": logits, "selector": verdicts, "checker": checked},
            "exact": {
                "labels": tokenizer.encode_summary(example["summary"]),
                "parse": [parse.edus, parse.tree],
                "generated": model.generate(**inputs)[0].tolist(),
                "status": summarize(example)[0]["status"],
            },
        }

    return of
