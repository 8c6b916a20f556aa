"""The command and the code in docs/app.md, run as the page shows them, against a local key server."""

import json
import re
import shlex
import subprocess
from pathlib import Path
from string import Template

from tests.support.identity import AUDIENCE, ISSUER
from tests.support.tools import ROOT, need

GUIDE = (ROOT / "docs/app.md").read_text(encoding="utf-8")
SCENARIO = Path(__file__).with_name("app_guide.js").read_text(encoding="utf-8")


def code(language):
    return "\n".join(re.findall(rf"(?s)```{language}\n(.*?)```", GUIDE))


def test_the_app_goes_from_sign_in_to_rematch(provider, start_server):
    command = Template(code("sh")).substitute(JWKS_URL=provider.url, ISSUER=ISSUER, AUDIENCE=AUDIENCE)
    program, verb, *flags = shlex.split(command.replace("\\\n", ""))
    assert (program, verb) == ("president", "serve")
    users = ("ada", "bea", "cy", "dan", "eva")
    tokens = {user: [provider.token(user, exp=1), provider.token(user)] for user in users}
    functions = re.findall(r"(?m)^(?:async function (\w+)|const (\w+) = \()", code("js"))
    names = ["".join(groups) for groups in functions]
    assert [name for name in names if f".{name}(" not in SCENARIO] == []
    sdk_import, _, guide_code = code("js").partition("\n")
    script = f"""
        {sdk_import.replace("president-client", (ROOT / "clients/javascript/src/index.js").as_uri())}
        const setup = {json.dumps({"server": start_server(*flags).http_url, "tokens": tokens})};
        function device(server, getToken) {{
            {guide_code}
            return {{ client, {", ".join(names)} }};
        }}
        {SCENARIO}"""

    ran = subprocess.run(
        [need("node"), "--experimental-websocket", "--input-type=module"], input=script, capture_output=True, text=True
    )

    assert (ran.returncode, ran.stdout) == (0, "done\n"), ran.stderr
