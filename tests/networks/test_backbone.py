"""Downloads, against a hub of our own on this machine."""

import hashlib
import json
import os
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from absq_core.errors import ModelError
from absq_core.networks import backbone

COMMIT = "a" * 40
BERT = {"config.json": b'{"model_type": "bert"}', "tokenizer.json": b"{}"}
WEIGHTS = {"model.safetensors": b"weights"}
REPOSITORIES = {
    "our/bert": BERT | WEIGHTS,
    "our/xet": BERT | WEIGHTS,
    "our/pickled": BERT,
    "our/gpt": BERT | WEIGHTS | {"config.json": b'{"model_type": "gpt2"}'},
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        address = f"http://127.0.0.1:{self.server.server_port}"
        if self.path == "/token":
            token = {"Cas-Url": f"{address}/cas", "Access-Token": "x", "Token-Expiration": 2**32}
            return self.reply(200, {f"X-Xet-{name}": value for name, value in token.items()})
        if self.path.startswith("/cas"):
            return self.server.xet_fault(self)
        name, _, rest = self.path[1:].partition("/resolve/")
        revision, _, file = rest.partition("/")
        if name not in REPOSITORIES:
            return self.reply(401, {"X-Error-Code": "RepoNotFound"})
        if revision not in ("main", COMMIT):
            return self.reply(404, {"X-Error-Code": "RevisionNotFound"})
        if file not in REPOSITORIES[name]:
            return self.reply(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT})
        content = REPOSITORIES[name][file]
        headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(content).hexdigest()}
        if name == "our/xet" and file in WEIGHTS:
            headers |= {"X-Xet-Hash": "b" * 64, "X-Xet-Refresh-Route": f"{address}/token"}
        return self.reply(200, headers, content)

    do_HEAD = do_POST = do_GET

    def reply(self, status, headers, content=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.asked = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    settings = {
        "ENDPOINT": address,
        "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_XET": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
    }
    for name, value in settings.items():
        monkeypatch.setattr(constants, name, value)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
    monkeypatch.setenv("HF_XET_CLIENT_RETRY_MAX_ATTEMPTS", "1")
    monkeypatch.setenv("HF_XET_CLIENT_RETRY_BASE_DELAY", "1ms")
    huggingface_hub.close_session()
    yield server
    huggingface_hub.close_session()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("revision", ["main", COMMIT])
def test_a_backbone_is_downloaded_once_by_branch_or_commit(hub, revision):
    folder = backbone.fetch("our/bert", revision)
    assert folder.name == COMMIT
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == REPOSITORIES["our/bert"]
    hub.asked.clear()
    assert backbone.fetch("our/bert", revision) == folder
    assert not hub.asked


@pytest.mark.parametrize(
    ("name", "revision", "message"),
    [
        ("our/bret", "main", "neither a folder nor a public model"),
        ("./no/such/folder", "main", "neither a folder nor a public model"),
        ("our/bert", "c" * 40, 'has no revision "ccc'),
        ("our/pickled", "main", "has no model.safetensors"),
        ("our/gpt", "main", 'is a "gpt2" network'),
    ],
)
def test_a_wrong_backbone_is_not_blamed_on_the_connection(hub, name, revision, message):
    with pytest.raises(ModelError, match=message):
        backbone.fetch(name, revision)
    assert not any("gpt" in path and "safetensors" in path for path in hub.asked)


def test_offline_it_says_how_to_bring_the_files(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(
        ModelError, match=r"Connect .* hf download our/bert .*tensors --revision v1"
    ):
        backbone.fetch("our/bert", "v1")


@pytest.mark.parametrize(
    "fault",
    [
        lambda request: request.reply(403, {}),
        lambda request: request.reply(200, {"Content-Type": "text/html"}, b"<h1>Blocked</h1>"),
        lambda request: None,
    ],
    ids=["forbidden", "block page", "dropped"],
)
def test_a_failed_transfer_through_xet_is_one_message(hub, fault):
    pytest.importorskip("hf_xet")
    hub.xet_fault = fault
    with pytest.raises(ModelError, match=r"could not be downloaded.* hf download our/xet"):
        backbone.fetch("our/xet", "main")
    assert any(path.startswith("/cas") for path in hub.asked)
    assert not any("telemetry" in path for path in hub.asked)


def test_a_socks_proxy_names_what_to_install(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{hub.server_port}")
    with pytest.raises(ModelError, match=r"httpx2\[socks\]"):
        backbone.fetch("our/bert", "main")


def test_a_folder_is_checked_too(tiny_recipe, tmp_path):
    folder = shutil.copytree(tiny_recipe.parent / "backbone", tmp_path / "backbone")
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="cannot be read"):
        backbone.network(backbone.fetch(str(folder), "main"))
    (folder / "config.json").write_text(json.dumps({"model_type": "t5"}))
    with pytest.raises(ModelError, match='"t5" network'):
        backbone.fetch(str(folder), "main")
    (folder / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match=r"has no tokenizer\.json"):
        backbone.fetch(str(folder), "main")


def test_progress_never_runs_backwards_under_xet(monkeypatch, tmp_path):
    def fetch_by_xet(name, file, revision, tqdm_class):
        bars = XetDownloadProgressReporter(
            reconstruction_desc="", total=100, log_level=0, tqdm_class=tqdm_class
        )
        with bars:
            for fetched, written in ((40, 0), (60, 10), (110, 100)):
                report = SimpleNamespace(
                    total_bytes=100,
                    total_bytes_completed=written,
                    total_transfer_bytes_completed=fetched,
                    total_bytes_completion_rate=1,
                    total_transfer_bytes_completion_rate=1,
                )
                bars.update_progress(report)
        return str(tmp_path / file)

    monkeypatch.setattr(backbone, "hf_hub_download", fetch_by_xet)
    seen = []
    backbone.download("no/such", "main", ["a"], lambda _, done, total: seen.append(done / total))
    assert seen == [0.4, 0.4, 0.6, 1, 1]
