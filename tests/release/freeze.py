"""Makes this tree the release that later ones must not break: `python -m tests.release.freeze`.

It replaces the files in `frozen/`, and adds a golden file for the version in `pyproject.toml`.
"""

import sys
import tempfile
import tomllib
from pathlib import Path

from tests.release import goldens, names, protos
from tests.release.recording import make_golden
from tests.support.tools import ROOT


def freeze():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if version in goldens.RELEASES:
        sys.exit(f"{version} is frozen already: raise the version in pyproject.toml")
    lines, image = names.present(ROOT), protos.image(ROOT)
    if problems := names.broken(lines) + protos.broken(image):
        sys.exit("\n".join(["This tree breaks the last release:", *problems]))
    with tempfile.TemporaryDirectory() as folder:
        goldens.write(version, make_golden(Path(folder)))
    # A name stays promised even if the docs no longer show it.
    promised = names.documented(lines, ROOT) | set(names.FROZEN.read_text(encoding="utf-8").splitlines())
    names.FROZEN.write_text("".join(f"{line}\n" for line in sorted(promised)), encoding="utf-8")
    protos.FROZEN.write_bytes(image)


if __name__ == "__main__":
    freeze()
