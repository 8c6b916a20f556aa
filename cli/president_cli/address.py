"""A server's address and a credential for it, as people type them."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

_TLS_BY_SCHEME = {"": False, "http": False, "grpc": False, "https": True, "grpcs": True, "ws": False, "wss": True}
_PORT_BY_SCHEME = {"http": 80, "https": 443, "grpcs": 443, "ws": 80, "wss": 443}


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int
    tls: bool = False
    path: str = ""

    @classmethod
    def parse(cls, text: str, default_port: int) -> "Address":
        """Reads a URL, `HOST:PORT`, a host alone, or a port alone, which means loopback."""
        text = text.strip()
        text = f":{text}" if text.isdigit() else text
        url = urlsplit(text if "://" in text else f"//{text}")
        host = (url.hostname or "127.0.0.1").encode("idna").decode()
        if url.scheme not in _TLS_BY_SCHEME:
            raise ValueError("the scheme must be http, https, grpc, grpcs, ws or wss")
        if not url.netloc or url.query or "@" in url.netloc or not re.fullmatch(r"[\w.:%-]+", host):
            raise ValueError("expected HOST:PORT, or a URL with no user or query")
        port = _PORT_BY_SCHEME.get(url.scheme, default_port) if url.port is None else url.port
        return cls(host, port, _TLS_BY_SCHEME[url.scheme], quote(url.path.rstrip("/"), safe="/%"))

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def credential(text: str) -> str:
    if not re.fullmatch(r"[ -~]*", text.strip()):
        raise ValueError("it may hold only printable ASCII characters")
    return text.strip()
