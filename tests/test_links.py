"""Every link between the Markdown pages, and every page that another file names, leads somewhere."""

import os
import re
from collections import Counter
from pathlib import Path

from tests.support.tools import ROOT


def project_files():
    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = [
            name for name in subfolders if name[0] != "." and name not in ("node_modules", "build", "dist", "gen")
        ]
        yield from (Path(folder, name) for name in names)


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them: a repeated heading gets -1, -2 and so on."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    slugs = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{slug}-{repeat}" if repeat else slug for slug, count in slugs.items() for repeat in range(count)}


def resolves(target, source, folder):
    path, _, anchor = target.partition("#")
    file = folder / path if path else source
    return file.exists() and (not anchor or anchor in anchors(file))


def test_every_relative_link_and_anchor_resolves():
    links = {
        (page, target)
        for page in project_files()
        if page.suffix == ".md"
        for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    }
    assert links
    assert [(page, target) for page, target in sorted(links) if not resolves(target, page, page.parent)] == []


def test_every_page_that_a_source_file_names_exists():
    mentions = {
        (file, target.decode())
        for file in project_files()
        if file.suffix not in (".md", ".pyc")
        for target in re.findall(rb"(?<![\w/])docs/[\w-]+\.md(?:#[\w-]+)?", file.read_bytes())
    }
    assert mentions
    assert [(file, target) for file, target in sorted(mentions) if not resolves(target, file, ROOT)] == []
