"""However its wheel is built, an installed server has the whole web table. None of it depends on a symbolic link."""

import re
import shutil
from urllib.parse import urljoin

import httpx
import pytest

from tests.support.processes import Server
from tests.support.tools import ROOT
from tests.system.install.environments import UV, install, run

NOT_SOURCE = shutil.ignore_patterns(".git", *(ROOT / ".gitignore").read_text().replace("/", "").split())
FOLDERS = {
    "/table/": "clients/web",
    "/table/sdk/": "clients/javascript/src",
    "/docs/": "service/president_service/web/docs",
}
JSDOC = re.compile(r"/\*\*.*?\*/", re.DOTALL)
REFERENCE = re.compile(r'(?:(?:src|href)=|from |import[ (])"([\w@./-]+\.(?:js|css|svg))"')


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return shutil.copytree(ROOT, tmp_path_factory.mktemp("source") / "checkout", symlinks=True, ignore=NOT_SOURCE)


def from_checkout(checkout, folder):
    run(UV, "build", "--wheel", "--out-dir", folder, checkout)


def from_sdist(checkout, folder):
    run(UV, "build", "--sdist", "--out-dir", folder, checkout)
    run(UV, "build", "--wheel", "--out-dir", folder, *folder.glob("*.tar.gz"))


def from_what_the_dockerfile_copies(checkout, folder):
    build_stage = (checkout / "Dockerfile").read_text().split("\nFROM ")[1]
    (context := folder / "context").mkdir()
    for source in " ".join(re.findall(r"^COPY (.+) \S+$", build_stage, re.MULTILINE)).split():
        (shutil.copytree if source.endswith("/") else shutil.copy)(checkout / source, context / source)
    from_checkout(context, folder)


def reached_from(http, page):
    """The page and every file that it loads, directly or through a module's imports."""
    reached, waiting = set(), [page]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            code = JSDOC.sub("", http.get(path).raise_for_status().text)
            waiting += (urljoin(path, link) for link in REFERENCE.findall(code))
    return {re.sub(r"/@\w+", "", path) for path in reached}


def test_the_source_has_no_symbolic_link(checkout):
    assert [path for path in checkout.rglob("*") if path.is_symlink()] == []


@pytest.mark.parametrize("build", [from_checkout, from_sdist, from_what_the_dockerfile_copies])
def test_a_wheel_serves_every_file(build, checkout, tmp_path):
    files = {
        prefix + path.relative_to(ROOT / folder).as_posix(): path
        for prefix, folder in FOLDERS.items()
        for path in (ROOT / folder).rglob("*.*")
    }
    files["/docs"] = files["/docs/index.html"]
    styles = files.pop("/table/css/all.css").parent
    build(checkout, tmp_path)
    environment, _ = install(*tmp_path.glob("*.whl"), tmp_path)
    server = Server(tmp_path, program=environment / "bin/president").start()
    try:
        with httpx.Client(base_url=server.http_url) as http:
            for url, path in files.items():
                assert http.get(url).content == path.read_bytes(), url
            joined = http.get("/table/css/all.css").content
            assert [path.name for path in styles.iterdir() if path.read_bytes() not in joined] == ["all.css"]
            modules = {url for url in files if url.endswith(".js")}
            unreached = modules - reached_from(http, "/") - reached_from(http, "/docs")
            assert unreached == {f"/table/locales/{code}.js" for code in ("en", "fi", "sv")}
            assert {http.get(url).headers["content-type"].partition(";")[0] for url in modules} == {"text/javascript"}
    finally:
        server.stop()
