import argparse
import socket
import sys
from urllib.parse import urlsplit

import pytest

from tomds.app import demo, demo_answers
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
def server(stub_model, tmp_path_factory):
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
        patch.setattr(demo, "load_summarizer", lambda *_: stub_model)
        assert demo.run(arguments()) == 0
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


def drop(page, name, text):
    """Drops a file on whatever lies at the middle of the box."""
    page.locator("#files").evaluate(
        """(box, [name, text]) => {
            const dataTransfer = new DataTransfer(), {x, y, width, height} = box.getBoundingClientRect();
            dataTransfer.items.add(new File([text], name));
            const target = document.elementFromPoint(x + width / 2, y + height / 2);
            target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
        }""",
        [name, text],
    )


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
    expect(frame.locator("#sources h2")).to_have_text(["bridge.txt, line 1", "flood.pdf, page 1"])
    frame.locator(".sentence").first.click()
    expect(frame.locator("mark.chosen").first).to_be_in_viewport()
    assert frame.locator("mark.chosen").first.inner_text() in f"{cases.A} {cases.B}"

    readings = demo_answers._read.cache_info().misses
    frame = ask(page, "floods and repairs")
    expect(frame.locator("#sources h2")).to_have_count(1)
    expect(frame.locator("#notes")).to_contain_text("Not used (off the topic): bridge.txt")
    assert demo_answers._read.cache_info().misses == readings


def test_an_empty_form_is_explained_and_users_text_stays_text(page, cases):
    page.get_by_role("button", name="Summarize").click()
    expect(page.get_by_role("alert")).to_have_text("Add some files, or paste some text.")

    upload(page, {"<img src=x>.pdf": b"not a PDF", "flood.txt": cases.B.encode()})
    page.get_by_label("Pasted text, read with the files").fill(f"{cases.A}\n\n{MARKUP}")
    frame = ask(page, f"{cases.T} {MARKUP}")
    expect(frame.locator("#sources")).to_contain_text(MARKUP)
    expect(page.get_by_role("alert")).to_contain_text("is damaged")
    assert page.title() == "TOMDS" and page.locator("img[src=x]").count() == frame.locator("img").count() == 0

    frame.get_by_role("button", name="Passages read").click()
    frame.get_by_role("link", name="passage 1").click()
    expect(frame.locator("#discourse")).to_be_visible()


def test_each_dropped_file_is_added_and_listed(page):
    names = [f"bridge-{number}.txt" for number in range(7)]
    for number, name in enumerate(names):
        drop(page, name, f"The bridge has {number} lamps.")
        expect(page.locator(".file-preview tr")).to_have_count(number + 1)
    for row in page.locator(".file-preview tr").all():
        expect(row).to_be_in_viewport(ratio=0.9)
    frame = ask(page, "bridge")
    expect(frame.locator("#references li")).to_contain_text(names)


def test_a_file_dropped_during_an_upload_is_not_lost(page, cases):
    held = []
    page.route(lambda url: urlsplit(url).path.endswith("/upload"), lambda route: held.append(route), times=1)
    with page.expect_request(lambda request: request.method == "POST"):
        drop(page, "bridge.txt", cases.A)
    drop(page, "flood.txt", cases.B)
    held[0].continue_()
    expect(page.locator(".file-preview tr")).to_have_count(2)


def test_a_result_is_marked_while_the_form_differs_from_it(page, cases):
    outdated = page.get_by_text("Out of date")
    upload(page, {"bridge.txt": cases.A.encode()})
    frame = ask(page, cases.T)
    expect(outdated).to_be_hidden()
    drop(page, "flood.txt", cases.B)
    expect(outdated).to_be_visible()
    page.get_by_role("button", name="Summarize").click()
    expect(frame.locator(".sentence")).to_have_count(2)
    expect(outdated).to_be_hidden()
    page.get_by_label("Topic").fill("tolls")
    expect(outdated).to_be_visible()
    page.get_by_label("Topic").fill(cases.T)
    expect(outdated).to_be_hidden()
    page.get_by_label("Remove this file").first.click()
    expect(outdated).to_be_visible()


def test_a_summary_is_copied_saved_and_printed_with_its_references(page, cases, paste, printed_text):
    upload(page, {"bridge.txt": cases.A.encode(), "bakery.txt": cases.C.encode()})
    frame = ask(page, cases.T)
    frame.get_by_role("button", name="Copy").click()
    assert paste() == "The Orlen Bridge opened in 1931. [1]\n\n[1] bridge.txt, line 1"
    with page.expect_download() as download:
        frame.get_by_role("button", name="Save").click()
    saved = download.value.path().read_text(encoding="utf-8")
    assert "[1] bridge.txt, line 1" in saved and "rye bread" not in saved
    assert printed_text(page) == "Orlen Bridge The Orlen Bridge opened in 1931. [1] [1] bridge.txt, line 1"


def test_the_forms_options_reach_the_answer(page, cases):
    upload(page, {"bridge.txt": cases.A.encode(), "bakery.txt": "Łęgów has a bakery.".encode("cp1250")})
    page.get_by_label("An answer from each document").check()
    page.get_by_role("button", name="Reading options").click()
    page.get_by_label("whole sources").check()
    page.get_by_label("Encoding of text files").click()
    page.get_by_role("option", name="cp1250").click()
    frame = ask(page, cases.T)
    expect(frame.locator("#summary > *")).to_contain_text(["bridge.txt", "opened in 1931", "bakery.txt", "No answer"])
    expect(frame.locator("#sources")).to_contain_text("Łęgów has a bakery.")


def test_on_a_phone_the_result_comes_into_view(page, cases):
    page.set_viewport_size({"width": 375, "height": 667})
    page.get_by_label("Pasted text").fill(cases.A)
    frame = ask(page, cases.T)
    expect(page.locator("#answer iframe")).to_be_in_viewport(ratio=0.95)
    frame.locator(".sentence").click()
    expect(frame.locator("mark.chosen")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_server_is_private_and_a_busy_port_is_named(server):
    assert (server.server_name, server.share, server.analytics_enabled) == (LOOPBACK, False, False)
    with pytest.raises(TomdsError, match=f"port {server.server_port}; try another --port"):
        demo.run(arguments("--model", "lead", "--port", server.server_port))


def test_a_missing_gradio_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "gradio", None)
    with pytest.raises(TomdsError, match=r"pip install '\.\[demo\]'"):
        demo.run(arguments())
