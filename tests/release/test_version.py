import re

import pytest

from tests.support.tools import ROOT

PLACES = {
    "engine/pyproject.toml": r'(?m)^version = "(.*)"',
    "clients/python/pyproject.toml": r'(?m)^version = "(.*)"',
    "clients/javascript/package.json": r'"version": "(.*)"',
    "clients/javascript/package-lock.json": r'"president-client",\s+"version": "(.*)"',
    "examples/react/package-lock.json": r'"president-client",\s+"version": "(.*)"',
    "deploy/kubernetes/kustomization.yaml": r"newTag: (.*)",
    "docs/deploy.md": r"president:(\d[\d.]*)",
    "docs/sdks.md": r"president-client-(.*)\.tgz",
    "CHANGELOG.md": r"(?s)\A.*?## ([\d.]+)",
}


@pytest.mark.parametrize("place", PLACES)
def test_every_place_has_the_version_of_pyproject(place):
    version = re.search(r'(?m)^version = "(.*)"', (ROOT / "pyproject.toml").read_text())[1]
    assert set(re.findall(PLACES[place], (ROOT / place).read_text())) == {version}
