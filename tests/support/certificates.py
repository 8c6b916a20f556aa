"""TLS certificates for servers on loopback."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key


def self_signed(folder, dns_name=None):
    """The paths of a certificate that is its own authority, and of its key. With no name, it is for 127.0.0.1."""
    return _certificate(folder, dns_name or "games.example", dns_name)


def signed_by(authority, folder):
    """The same for 127.0.0.1, from a `self_signed` authority. It has no Authority Key Identifier."""
    cert_path, key_path = authority
    issuer = x509.load_pem_x509_certificate(cert_path.read_bytes()).subject
    return _certificate(folder, "leaf.example", None, issuer, load_pem_private_key(key_path.read_bytes(), None))


def _certificate(folder, common_name, dns_name, issuer=None, issuers_key=None):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name.from_rfc4514_string(f"CN={common_name}")
    host = x509.DNSName(dns_name) if dns_name else x509.IPAddress(ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer or subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=30))
        .add_extension(x509.BasicConstraints(ca=issuer is None, path_length=None), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(x509.SubjectAlternativeName([host]), critical=False)
        .sign(issuers_key or key, SHA256())
    )
    cert_path, key_path = folder / "cert.pem", folder / "key.pem"
    cert_path.write_bytes(certificate.public_bytes(Encoding.PEM))
    key_path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return cert_path, key_path
