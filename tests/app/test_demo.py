import argparse
import socket
import sys
from urllib.parse import urlsplit

import pytest

from tomds.app import demo, demo_answers
from tomds.app.summarizer import Summarizer, load_summarizer
from tomds.errors import TomdsError

gradio = pytest.importorskip("gradio")
expect = pytest.importorskip("playwright.sync_api").expect

LOOPBACK = "127.0.0.1"
MARKUP = '"></iframe><img src=x><script>document.title = "ran"</script> ${6 * 7} {{value}} **bold**'


def arguments(*words):
    parser = argparse.ArgumentParser()
    demo.add_arguments(parser)
    return parser.parse_args(list(map(str, words)))


@pytest.fixture(scope="module")
def server(tiny_folder, tmp_path_factory):
    """The command's server. Whatever it asks of another host is refused, and fails the tests."""
    pages, outside = [], []

    def only_loopback(function, host_of):
        def guarded(*args, **kwargs):
            if (host := host_of(*args)) not in (LOOPBACK, "localhost"):
                outside.append(host)
                raise OSError(f"{host} is not this machine")
            return function(*args, **kwargs)

        return guarded

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", only_loopback(socket.getaddrinfo, lambda host, *_: host))
        patch.setattr(socket.socket, "connect", only_loopback(socket.socket.connect, lambda _, address: address[0]))
        patch.setenv("GRADIO_TEMP_DIR", str(tmp_path_factory.mktemp("uploads")))
        patch.setattr(gradio.Blocks, "block_thread", lambda page: pages.append(page))
        assert demo.run(arguments("--model", tiny_folder)) == 0
        yield pages[0]
        pages[0].close()
    assert outside == []


@pytest.fixture
def page(server, browser):
    """The demo in a browser that blocks and records requests to other hosts."""
    page, outside, errors = browser.new_page(), [], []

    def block(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda url: urlsplit(url).hostname != LOOPBACK, block)
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(server.local_url)
    expect.set_options(timeout=20_000)
    yield page
    page.close()
    assert (outside, errors) == ([], [])


def upload(page, files):
    payloads = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").first.set_input_files(payloads)
    expect(page.locator(".file-preview tr")).to_have_count(len(files))


def ask(page, topic):
    page.get_by_label("Topic").fill(topic)
    page.get_by_label("Topic").press("Enter")
    frame = page.frame_locator("#answer iframe")
    expect(frame.locator("h1")).to_have_text(topic)
    return frame


def test_files_are_read_once_and_summarized_on_one_topic_after_another(page, cases, make_pdf):
    upload(page, {"bridge.txt": cases.A.encode("utf-16"), "flood.pdf": make_pdf([cases.B]), "scan.pdf": make_pdf(None)})
    frame = ask(page, cases.T)
    expect(page.get_by_role("alert")).to_contain_text("Skipped scan.pdf: is a PDF with no text layer")
    expect(frame.locator("#sources h2")).to_have_text(["bridge.txt", "flood.pdf"])
    frame.locator(".sentence").first.click()
    expect(frame.locator("mark.chosen").first).to_be_in_viewport()
    assert frame.locator("mark.chosen").first.inner_text() in f"{cases.A} {cases.B}"

    readings = demo_answers._read.cache_info().misses
    frame = ask(page, "floods and repairs")
    expect(frame.locator("#sources h2")).to_have_count(2)
    assert demo_answers._read.cache_info().misses == readings


def test_an_empty_form_is_explained_and_users_text_stays_text(page, cases):
    page.get_by_role("button", name="Summarize").click()
    expect(page.get_by_role("alert")).to_have_text("Add some files, or paste some text.")

    upload(page, {"<img src=x>.pdf": b"not a PDF"})
    page.get_by_label("Or paste text").fill(f"{cases.A}\n\n{MARKUP}\n\n{cases.B}")
    frame = ask(page, f"{cases.T} {MARKUP}")
    expect(frame.locator("#sources")).to_contain_text(MARKUP)
    expect(page.get_by_role("alert")).to_contain_text("is damaged")
    assert page.title() == "TOMDS" and page.locator("img[src=x]").count() == frame.locator("img").count() == 0

    frame.get_by_role("button", name="Selected paragraphs").click()
    frame.get_by_role("link").first.click()
    expect(frame.locator("#discourse")).to_be_visible()


def test_the_server_is_private_and_a_busy_port_is_named(server):
    assert (server.server_name, server.share, server.analytics_enabled) == (LOOPBACK, False, False)
    with pytest.raises(TomdsError, match=f"port {server.server_port}; try another --port"):
        demo.run(arguments("--model", "lead", "--port", server.server_port))


def test_a_missing_gradio_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "gradio", None)
    with pytest.raises(TomdsError, match=r"pip install '\.\[demo\]'"):
        demo.run(arguments())


def answer(summarizer=None, uploads=(), pasted="", topic="", max_words=50, column="", encoding=""):
    summarizer = summarizer or load_summarizer("lead", "auto", None)
    return demo_answers.answer(summarizer, list(map(str, uploads)), pasted, topic, max_words, column, encoding)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"pasted": " \n"}, "Add some files"),
        ({"pasted": "The bridge is shut.", "topic": "bridge " * 2000}, "the limit is 200"),
        ({"pasted": "The bridge is shut.", "max_words": None}, "1 or more"),
        ({"uploads": ["<b>.txt"]}, "Skipped &lt;b&gt;.txt: cannot be read"),
    ],
)
def test_bad_input_gets_a_message(form, message):
    assert message in answer(**form)


@pytest.mark.parametrize(
    ("status", "message"),
    [("nothing_relevant", "say nothing about this topic"), ("unsupported_language", "not in English")],
)
def test_an_empty_summary_is_explained(cases, status, message):
    result = {"status": status, "sentences": [], "coverage": [{"paragraphs": 1, "used": 0}]}
    assert message in answer(Summarizer(lambda *_: result), pasted=cases.A)


def test_reading_options_apply_to_files_and_files_of_one_name_are_told_apart(tmp_path):
    paths = [tmp_path / folder / "news.csv" for folder in "ab"]
    for path, story in zip(paths, ["The boats moor at Łęgów Quay.", "The bridge is shut."], strict=True):
        path.parent.mkdir()
        path.write_text(f"id,story\n1,{story}", encoding="cp1250")
    html = answer(uploads=paths, pasted="The café is open.", column="story", encoding="cp1250")
    assert all(words in html for words in ("Łęgów Quay", "The café is open.", "news.csv, row 2", "news (2).csv, row 2"))
