import datetime
import ssl
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.fetching import ALLOWED, fetch, prose
from tests.support.web import Site, html_page


def self_signed(path, address):
    """A server's context. The file holds its certificate, for a client to trust."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, path.stem)])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def test_certificates_are_verified(tmp_path):
    with (
        Site(tls=self_signed(tmp_path / "trusted.pem", "127.0.0.1")) as trusted,
        Site(tls=self_signed(tmp_path / "misnamed.pem", "127.0.0.2")) as misnamed,
        Site(tls=self_signed(tmp_path / "unknown.pem", "127.0.0.1")) as unknown,
    ):
        roots = tmp_path / "roots.pem"
        roots.write_text((tmp_path / "trusted.pem").read_text() + (tmp_path / "misnamed.pem").read_text())
        urls = [site.add("/", html_page(prose(site.port))) for site in (trusted, misnamed, unknown)]
        run = fetch(urls, tmp_path, ALLOWED, {"SSL_CERT_FILE": str(roots)}, engines=[unknown.url()])
    assert [run.pages[url]["cause"] for url in urls] == ["", "certificate", "certificate"]
    assert run.pages[f"engine {unknown.url()}"]["cause"] == "certificate"
    assert misnamed.requests == unknown.requests == []
    assert run.errors == ""
