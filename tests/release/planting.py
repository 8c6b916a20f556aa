"""Copies of the source, with changes planted in them."""

import shutil

from tests.support.tools import ROOT


def copy_of(folders, tree):
    for folder in folders:
        shutil.copytree(ROOT / folder, tree / folder, ignore=shutil.ignore_patterns("node_modules"))
    return tree


def plant(tree, files, old, new):
    """Replaces text in every file that matches the pattern `files`."""
    found = [path for path in tree.glob(files) if old in path.read_text()]
    assert found, f"{old!r} is no longer in {files}: plant another change of this kind"
    for path in found:
        path.write_text(path.read_text().replace(old, new))
