import os
from pathlib import Path

import pytest

from tomds.data.files import paths, read_paths, text
from tomds.errors import TomdsError, UnreadableFiles


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["b.txt", "a/z.md", "a/APW1998.0240", ".notes.txt", ".git/HEAD", "~$b.docx"]:
        path = Path("docs", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("The bridge is shut.")


def files(reading):
    return [Path(document.file).as_posix() for document in reading.documents]


def test_a_folder_is_read_in_order_without_hidden_files():
    assert files(read_paths(["docs"])) == ["docs/a/APW1998.0240", "docs/a/z.md", "docs/b.txt"]


def test_a_hidden_file_is_read_when_named():
    assert files(read_paths(["docs/.notes.txt"])) == ["docs/.notes.txt"]


def test_links_and_repeated_paths_give_each_file_once():
    Path("docs/a/loop").symlink_to("..")
    assert files(read_paths(["docs/b.txt", "docs"])) == ["docs/b.txt", "docs/a/APW1998.0240", "docs/a/z.md"]


def test_stray_files_in_a_folder_are_skipped_by_name(caplog):
    Path("docs/photo.png").write_bytes(bytes(range(256)))
    Path("docs/site.css").write_text("p { color: red }")
    os.mkfifo("docs/pipe")
    reading = read_paths(["docs"])
    assert list(reading.skipped) == ["docs/photo.png", "docs/pipe", "docs/site.css"]
    assert len(reading.documents) == 3
    assert "Skipped docs/photo.png: is an image" in caplog.text


def test_unreadable_documents_in_a_folder_are_all_named_and_stop_the_run(make_pdf):
    Path("docs/scan.pdf").write_bytes(make_pdf(None))
    Path("docs/gone.txt").symlink_to("nowhere")
    with pytest.raises(TomdsError, match=r"(?s)gone.txt: cannot be read.*scan.pdf: .*scanned"):
        read_paths(["docs"])
    assert list(read_paths(["docs"], skip_unreadable=True).skipped) == ["docs/gone.txt", "docs/scan.pdf"]


def test_a_folder_without_documents_is_an_error():
    Path("empty").mkdir()
    with pytest.raises(TomdsError, match="no documents to read in empty"):
        read_paths(["empty"])


def test_a_file_past_the_limit_is_refused():
    with open("huge.txt", "wb") as file:
        file.truncate(paths.MAX_FILE_BYTES + 1)
    with pytest.raises(TomdsError, match="huge.txt: is larger than 250 MB"):
        read_paths(["huge.txt"])


def test_a_text_past_the_limit_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(text, "MAX_CHARACTERS", 10)
    with pytest.raises(TomdsError, match="z.md: holds 19 characters; the limit is 10"):
        read_paths(["docs/a/z.md"])


def test_reading_stops_where_the_text_passes_the_limit(monkeypatch):
    monkeypatch.setattr(paths, "MAX_CHARACTERS", 30)
    with pytest.raises(TomdsError, match="z.md: takes the text past 30 characters"):
        read_paths(["docs"])


def test_a_page_that_tomds_wrote_is_a_source_only_when_named():
    Path("docs/out.html").write_text('<html><head><meta name="generator" content="tomds"></head><p>A summary.</p>')
    assert "docs/out.html" not in files(read_paths(["docs"]))
    assert files(read_paths(["docs/out.html"])) == ["docs/out.html"]


def test_an_error_that_an_option_would_settle_names_the_option():
    Path("docs/t.csv").write_text("pros,cons\nIt boils water very fast.,The lid pops open often.")
    with pytest.raises(UnreadableFiles) as caught:
        read_paths(["docs"])
    [error] = caught.value.errors.values()
    assert error.option == "column" and "--" not in error.cause
