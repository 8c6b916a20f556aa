"""Writes the OpenAPI document, the API reference and the JavaScript SDK's types: `python -m tools.describe`."""

import json
from pathlib import Path

from tools.contract import read_contract
from tools.openapi import openapi_document
from tools.reference import reference_page
from tools.typescript import declarations, route_table

ROOT = Path(__file__).parent.parent


def descriptions() -> dict[Path, str]:
    """The text that each derived file should hold."""
    contract = read_contract(ROOT)
    document = json.dumps(openapi_document(contract), indent=2, ensure_ascii=False) + "\n"
    return {
        ROOT / "service/president_service/web/openapi.json": document,
        ROOT / "docs/reference.md": reference_page(contract),
        ROOT / "clients/javascript/types/api.d.ts": declarations(contract),
        ROOT / "clients/javascript/src/routes.js": route_table(contract),
    }


if __name__ == "__main__":
    for path, text in descriptions().items():
        path.write_text(text, encoding="utf-8")
