import pytest

from tomds.data.examples import Example
from tomds.errors import TomdsError
from tomds.evaluation.baselines import ADAPTATIONS, load_baseline
from tomds.evaluation.baselines.engine import Engine, TransformersEngine
from tomds.evaluation.systems import named_system
from tomds.text.sentences import split_sentences
from tomds.text.words import count_words


class LastSentenceEngine(Engine):
    """Writes each input's last sentence, then starts another that is cut off. It notes what it is given."""

    def __init__(self, checkpoint):
        super().__init__(checkpoint)
        self.calls = []

    def encode(self, texts, max_tokens):
        return texts

    def generate(self, inputs, min_tokens, max_tokens, beams=4):
        self.calls.append(list(inputs))
        return [f"{split_sentences(text)[-1]} And then" for text in inputs]

    def decode(self, outputs):
        return outputs


@pytest.fixture
def engine(tiny_bart):
    return LastSentenceEngine(tiny_bart)


def diary(town, days=8):
    return " ".join(f"{town} had rain on day {day}." for day in range(1, days + 1))


@pytest.mark.parametrize("name", ADAPTATIONS)
def test_each_writes_with_bart_and_copes_with_empty_documents(name, tiny_bart, documents):
    examples = [Example("", None, texts) for texts in ([], [""], ["", " ".join(documents), *documents])]
    (none,), (empty,), (full,) = load_baseline(name, TransformersEngine(tiny_bart)).predict(examples, 20)
    assert (none["status"], empty["status"], full["status"]) == ("no_text", "no_text", "ok")
    assert 0 < count_words(full["summary_text"]) <= 25
    assert [entry["paragraphs"] for entry in full["coverage"]] == [0, 1, 1, 1, 1]
    assert all(sentence["sources"] == [] for sentence in full["sentences"])


@pytest.mark.parametrize(("method", "chosen"), [("", 2), (":textrank", 2), (":centroid", 2), (":lead", 0)])
def test_the_representative_is_the_document_that_the_others_agree_with(engine, method, chosen):
    documents = ["Bakers sell rye bread.", "Floods ruined many homes.", "Floods closed bridge trams."]
    documents += ["Old bridge needs paint.", "Trams run every hour."]
    result = load_baseline(f"representative{method}", engine)(documents)
    assert engine.calls == [[documents[chosen]]]
    assert [index for index, entry in enumerate(result["coverage"]) if entry["used"]] == [chosen]


def test_extract_abstract_gives_bart_an_extract_of_each_document(engine):
    load_baseline("extract-abstract:lead", engine)([diary("Orlen"), diary("Tarn")], None, 20)
    assert engine.calls == [[f"{diary('Orlen', 5)} {diary('Tarn', 5)}"]]


def test_a_document_of_one_long_sentence_is_still_heard(engine):
    words = [f"plot{number}" for number in range(50)]
    load_baseline("extract-abstract", engine)([" ".join(words)], None, 10)
    assert engine.calls == [[" ".join(words[:30])]]


def test_abstract_abstract_batches_the_documents_and_merges_whole_sentences(engine):
    load_baseline("abstract-abstract", engine)([diary("Orlen", 200), "Vesk stayed dry.", diary("Tarn")], None, 20)
    assert engine.calls == [
        [diary("Tarn"), diary("Orlen", 116)],
        ["Orlen had rain on day 116. Vesk stayed dry. Tarn had rain on day 8."],
    ]


def test_abstract_extract_chooses_among_barts_sentences(engine):
    result = load_baseline("abstract-extract:lead", engine)([diary("Orlen"), diary("Tarn"), diary("Vesk")], None, 12)
    assert result["summary_text"] == "Orlen had rain on day 8. Tarn had rain on day 8."
    assert [entry["used"] for entry in result["coverage"]] == [1, 1, 0]
    assert len(engine.calls) == 1


@pytest.mark.parametrize(
    ("name", "message"), [("abstract-extract:mead", "no extractive method 'mead'"), ("bart:lead", "takes no")]
)
def test_a_wrong_method_is_named_before_anything_is_loaded(name, message):
    with pytest.raises(TomdsError, match=message):
        named_system(name)
