"""Whatever the manual points at is there."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
SOURCE_FOLDERS = ("desktop_app", "kernel", "models", "packaging", "tests", ".github")
SOURCE_FILE = r"`([\w./-]+\.(?:py|txt|toml|jsonl|sh|spec|cmake|yml))`"
FOLDER = r"`([\w/]+)/`"


def links():
    """Each with its page, the file that it leads to, and the heading there, if any."""
    for page, text in PAGES.items():
        for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            yield page, (page.parent / file).resolve() if file else page, heading


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {file.name}#{heading}"
        for page, file, heading in links()
        if not file.exists() or (heading and heading not in anchors(file))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked_to():
    linked = {file for page, file, _ in links() if file != page}
    assert {*ROOT.glob("docs/*.md"), *ROOT.glob("docs/images/*")} - linked == set()


def test_every_source_file_that_is_named_exists():
    paths = [path.as_posix() for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*")]
    named = {name for text in PAGES.values() for name in re.findall(SOURCE_FILE, text)}
    named |= set(re.findall(FOLDER, PAGES[ROOT / "docs" / "architecture.md"]))
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []
