"""A real kube-apiserver on loopback. It has no node, so it runs no pod."""

import json
import os
import ssl
import subprocess
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

from tests.deploy.tools import tool
from tests.support import servers
from wordracer_services.runtime.certificates import Authority


@contextmanager
def api_server(folder):
    """Gives a function that applies one object, and returns the server's complaints."""
    authority, token = Authority(folder / "tls", datetime.now(UTC)), os.urandom(16).hex()
    authority.certify(["127.0.0.1"], datetime.now(UTC))
    trust = ssl.create_default_context(cadata=authority.pem.decode())
    (folder / "tokens").write_text(f"{token},tester,1,system:masters\n")
    port, pem = servers.free_port(), authority.server_file
    store, peer = (f"http://127.0.0.1:{servers.free_port()}" for _ in range(2))
    commands = {
        "etcd": f"--data-dir={folder}/etcd --listen-client-urls={store} "
        f"--advertise-client-urls={store} --listen-peer-urls={peer}",
        "kube-apiserver": f"--etcd-servers={store} --secure-port={port} --bind-address=127.0.0.1 "
        "--advertise-address=127.0.0.1 --endpoint-reconciler-type=none "
        f"--tls-cert-file={pem} --tls-private-key-file={pem} --token-auth-file={folder}/tokens "
        f"--service-account-key-file={pem} --service-account-signing-key-file={pem} "
        "--service-account-issuer=tests --service-cluster-ip-range=10.0.0.0/24",
    }

    def call(path, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        headers["Content-Type"] = "application/apply-patch+yaml"
        request = urllib.request.Request(f"https://127.0.0.1:{port}{path}", body, headers)
        request.method = "PATCH" if body else "GET"
        return urllib.request.urlopen(request, context=trust)

    def apply(manifest, dry_run=True):
        query = "?fieldManager=tests&fieldValidation=Strict" + "&dryRun=All" * dry_run
        try:
            with call(_path(manifest) + query, json.dumps(manifest).encode()) as reply:
                return reply.headers.get_all("Warning", [])
        except urllib.error.HTTPError as refusal:
            return [json.load(refusal)["message"]]

    with ExitStack() as stack, (folder / "log").open("w") as log:
        for name, options in commands.items():
            process = subprocess.Popen([tool(name), *options.split()], stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
        servers.eventually(lambda: call("/readyz"), 180).close()
        yield apply


def _path(manifest):
    version, kind, metadata = manifest["apiVersion"], manifest["kind"], manifest["metadata"]
    irregular = {"Ingress": "ingresses", "NetworkPolicy": "networkpolicies"}
    root = "/api/v1" if version == "v1" else f"/apis/{version}"
    space = "" if kind == "Namespace" else f"/namespaces/{metadata['namespace']}"
    return f"{root}{space}/{irregular.get(kind, f'{kind.lower()}s')}/{metadata['name']}"
