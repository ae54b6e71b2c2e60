"""Tiny random models, built without any download."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def cases():
    return SimpleNamespace(
        T="Orlen Bridge",
        A="The Orlen Bridge opened in 1931. It is 412 metres long and carries two tram lines over the Vesk River.",
        B="Floods closed the Orlen Bridge in 1987. Repairs took 14 months and cost 3.5 million crowns.",
        C="The Tarn Street bakery sells rye bread. It added a second oven last spring.",
        FILL=" ".join(f"Plot {i} of the allotments grew {i % 9 + 2} rows of beans." for i in range(3000)),
    )


@pytest.fixture(scope="session")
def corpus(cases):
    return [cases.A, cases.B, cases.C] * 2 + [path.read_text("utf-8") for path in sorted(EXAMPLES.glob("*.txt"))]


@pytest.fixture(scope="session")
def tiny_reader(tmp_path_factory, corpus):
    """Tokenizer settings that name a tiny ranker, selector, parser and checker.

    Every topic is answered and every sentence relevant. The checker supports anything, and sees no two sources
    agree or conflict.
    """
    import torch
    from tokenizers import BertWordPieceTokenizer
    from tokenizers.processors import BertProcessing

    from tomds.hub.encoders import KINDS
    from tomds.summary.checker import ENTAILS, NEITHER

    # Listed, not trained: WordPiece training breaks ties differently from run to run.
    letters = sorted(set("".join(corpus).lower()) - set(" \n"))
    words = sorted({word for text in corpus for word in text.lower().split() if word.isalpha()} - set(letters))
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters), *words]
    pieces = BertWordPieceTokenizer({entry: index for index, entry in enumerate(entries)})
    pieces.post_processor = BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    folder = tmp_path_factory.mktemp("reader")
    torch.manual_seed(0)
    models = {name: kind({**sizes, "vocab_size": len(entries)}, pieces.to_str()) for name, kind in KINDS.items()}
    selector, checker = models["selector_file"], models["checker_file"]
    with torch.no_grad():
        selector.verdicts.bias.fill_(2)
        selector.planner.answered.bias.fill_(8)
        selector.planner.pair_verdicts[-1].bias.fill_(-4)
        checker.support_head.bias[ENTAILS] = checker.comparison_head.bias[NEITHER] = 6
    files = {name: str(folder / f"{name.removesuffix('_file')}.safetensors") for name in models}
    for name, model in models.items():
        model.save(files[name])
    return files


@pytest.fixture
def tiny_shipped(monkeypatch, tiny_reader):
    """The tiny reader stands in for the package's, wherever `shipped_file` or a new model asks for that."""
    from tomds.hub import building, encoders

    files = {kind: Path(tiny_reader[name]) for name, kind in encoders.KINDS.items()}
    for module in (encoders, building):
        monkeypatch.setattr(module, "model_file", files.__getitem__)
    encoders.shipped_file.cache_clear()
    yield tiny_reader
    encoders.shipped_file.cache_clear()


@pytest.fixture(scope="session")
def build_tiny(corpus, tiny_reader):
    """Builds a tiny model and tokenizer of the paper's kind; other keywords override the config.

    With `sentence_task="edit"` or `"fuse"`, it writes a sentence at a time.
    """
    import torch

    from tomds.hub import from_scratch

    def build(sentence_task=None, **config):
        torch.manual_seed(0)
        sizes = {
            "vocab_size": 600,
            "d_model": 32,
            "branch_dim": 16,
            "encoder_layers": 2,
            "decoder_layers": 2,
            "global_layers": 1,
            **dict.fromkeys(("encoder_ffn_dim", "decoder_ffn_dim", "branch_ffn_dim"), 32),
            **dict.fromkeys(("encoder_attention_heads", "decoder_attention_heads", "branch_attention_heads"), 2),
            "max_position_embeddings": 64,
            "init_std": 0.2,
        }
        settings = {**tiny_reader, "model_max_length": 512, "sentence_task": sentence_task}
        model, tokenizer = from_scratch(corpus, settings, **{**sizes, **config})
        model.generation_config.update(num_beams=1, length_penalty=None, max_length=24)
        return model.eval(), tokenizer

    return build


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory, build_tiny):
    folder = tmp_path_factory.mktemp("tiny")
    for part in build_tiny():
        part.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_writer(tmp_path_factory, build_tiny):
    """The folder of a tiny model that writes a sentence at a time, as the default model does."""
    folder = tmp_path_factory.mktemp("writer")
    for part in build_tiny("fuse"):
        part.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory, build_tiny):
    """The folder of a tiny random BART."""
    from transformers import BartConfig, BartForConditionalGeneration, TokenizersBackend

    _, tokenizer = build_tiny()
    folder = tmp_path_factory.mktemp("bart")
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in _BART_SIZES.items()}
    bart = BartForConditionalGeneration(BartConfig(vocab_size=len(tokenizer), d_model=32, init_std=0.2, **sizes))
    bart.final_logits_bias.normal_()
    bart.save_pretrained(folder)
    TokenizersBackend(tokenizer_object=tokenizer.backend_tokenizer, **tokenizer.special_tokens_map).save_pretrained(
        folder
    )
    return folder


_BART_SIZES = {"layers": 5, "attention_heads": 2, "ffn_dim": 32}


@pytest.fixture(scope="session")
def make_pdf():
    """A page is a list of lines ("" leaves a gap, a leading tab indents), or None for a scanned image."""

    def content(lines):
        if lines is None:
            return b"100 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI"
        return "\n".join(
            f"BT /F1 10 Tf {90 if line[0] == chr(9) else 72} {750 - 12 * row} Td ({line.strip()}) Tj ET"
            for row, line in enumerate(lines)
            if line
        ).encode("cp1252")

    def make(*pages):
        kids = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(pages)))
        objects = [
            b"<< /Type /Catalog /Pages 2 0 R >>",
            b"<< /Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 612 792] >>" % (kids, len(pages)),
            b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        ]
        for stream in map(content, pages):
            page = b"<< /Type /Page /Parent 2 0 R /Resources << /Font << /F1 3 0 R >> >> /Contents %d 0 R >>"
            objects += [page % (len(objects) + 2), b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream)]
        data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
        for number, body in enumerate(objects, 1):
            table += b"%010d 00000 n \n" % len(data)
            data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
        return (
            data + table + b"trailer << /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, len(data))
        )

    return make


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("needs Chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
