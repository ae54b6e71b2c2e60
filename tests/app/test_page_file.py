import os
import resource
import signal
import stat
from pathlib import Path

import pytest

from tomds.app import summarize
from tomds.app.page_file import write_page
from tomds.errors import TomdsError

PAGE = ("summarize", ".", "--topic", "bridge", "--html", "page.html")


def test_a_page_holds_only_the_evidence_unless_whole_sources_are_asked_for(tomds, monkeypatch, stub_model, cases):
    monkeypatch.setattr(summarize, "load_summarizer", lambda *_: stub_model)
    Path("bridge.txt").write_text(f"{cases.A} {'It cost 4,567,890 crowns. ' * 20}The safe's code is 7731.")
    Path("payroll.txt").write_text("Ines Maro earns 61,250 crowns.")
    assert tomds(*PAGE).status == 0
    html = Path("page.html").read_text(encoding="utf-8")
    assert "two tram lines" in html and "Not used (off the topic): payroll.txt" in html
    assert "7731" not in html and "61,250" not in html
    assert html.count("4,5") == html.count("4,567,890")

    assert tomds(*PAGE, "--whole-sources").status == 0  # the first page is now in the folder, and is no source
    html = Path("page.html").read_text(encoding="utf-8")
    assert "7731" in html and "61,250" in html and "From 2 documents" in html


def test_a_failed_write_leaves_the_earlier_page_whole(tmp_path):
    page = tmp_path / "page.html"
    page.write_text("earlier")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(TomdsError, match="page.html: cannot be written: File too large"):
            write_page(page, "later" * 100)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert page.read_text() == "earlier" and os.listdir(tmp_path) == ["page.html"]


def test_a_rewritten_page_keeps_its_permissions_and_links(tmp_path):
    page, link = tmp_path / "page.html", tmp_path / "link.html"
    page.touch(mode=0o600)
    link.symlink_to(page)
    write_page(link, "later")
    assert link.is_symlink() and page.read_text() == "later" and stat.S_IMODE(page.stat().st_mode) == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_page(pipe, "page")
        assert reader.read() == "page"
