"""Editing and running a source tree other than the installed one."""

import os


def plant(tree, files, old, new):
    """Replaces text in every file that matches the pattern `files`."""
    found = [path for path in tree.glob(files) if old in path.read_text()]
    assert found, f"{old!r} is not in {files}"
    for path in found:
        path.write_text(path.read_text().replace(old, new))


def python_path(tree, folders):
    """The environment in which the tree's packages come before the installed ones."""
    return {"PYTHONPATH": os.pathsep.join(str(tree / folder) for folder in folders)}
