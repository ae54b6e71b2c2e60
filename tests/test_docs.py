import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_the_python_guide_runs(tiny_folder, monkeypatch, capsys):
    monkeypatch.setattr("tomds.hub.default_model", lambda: str(tiny_folder))
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/use.md").read_text("utf-8"), re.S)), {})
    assert "Orlen Bridge" in capsys.readouterr().out


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("hub/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
