"""A real Valkey with TLS, whose certificate is its own and is for `localhost`."""

import shutil
import subprocess
import sys

import pytest
from worker_processes import wait_until

from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.core.runtime.processes import free_port
from cutline.core.runtime.valkey import valkey_program
from cutline.workers.celery_app import VARIABLE, broker_trouble

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or not shutil.which("openssl"), reason="needs Valkey and openssl"
)


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    making = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    subprocess.run([*making.split(), "-addext", "subjectAltName=DNS:localhost"], cwd=folder, check=True)
    options = (
        f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-cert-file cert.pem --tls-key-file key.pem "
        "--tls-auth-clients no --requirepass test-secret --logfile log"
    )
    (folder / "log").touch()
    with subprocess.Popen([valkey_program(None, silent), *options.split()], cwd=folder) as server:
        try:
            wait_until(lambda: "Ready to accept" in (folder / "log").read_text(), 30)
            yield port, folder / "cert.pem"
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("host", "options", "trouble"),
    [
        ("localhost", "", "certificate verify failed"),
        ("127.0.0.1", "?ssl_ca_certs={}", "mismatch"),
        ("localhost", "?ssl_ca_certs={}", None),
        ("localhost", "?ssl_ca_certs={}.absent", "No such file"),
        ("localhost", "?ssl_cert_reqs=none", None),
        ("localhost", "?ssl_cert_reqs=maybe", "is not an address"),
    ],
)
def test_the_brokers_certificate_is_checked(broker, tmp_path, monkeypatch, host, options, trouble):
    port, certificate = broker
    monkeypatch.setenv(VARIABLE, f"rediss://:test-secret@{host}:{port}/0{options.format(certificate)}")
    found = broker_trouble(LibraryFolder(tmp_path), needed=True)
    assert (trouble in found and "test-secret" not in found) if trouble else found is None
