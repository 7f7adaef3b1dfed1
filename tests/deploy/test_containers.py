import json
import re

import pytest
import yaml

from tests.deploy import containers
from tests.deploy.tools import ROOT, attempt, read_secrets, run
from wordracer_services.cli.hosting import NEEDS

OVERLAYS = ("small", "district")


@pytest.fixture(scope="module", params=["compose", *OVERLAYS])
def described(request, secrets_file, secrets):
    if request.param == "compose":
        found = containers.of_compose(secrets_file)
    else:
        found = containers.of_kubernetes(request.param, secrets)
    return {container.name: container for container in found}


@pytest.mark.parametrize("dockerfile", containers.DOCKERFILES.values())
def test_each_image_passes_hadolint_and_is_not_run_as_root(dockerfile):
    run("hadolint", dockerfile)
    assert "\nUSER 10001:10001\n" in (ROOT / dockerfile).read_text().rpartition("\nFROM ")[2]


def test_no_service_imports_what_the_image_leaves_out():
    left_out = re.search("LEFT_OUT='(.*)'", (ROOT / "deploy/Dockerfile").read_text())[1]
    modules = ", ".join(f"wordracer_services.{name.replace('-', '_')}.service" for name in NEEDS)
    loaded = run("python", "-c", f"import sys, {modules}; print(*sys.modules)").lower().split()
    assert "aiohttp" in loaded and not {*left_out.split("|"), "sklearn"} & set(loaded)


def test_the_images_have_this_releases_version(secrets_file):
    (version,) = re.findall('^version = "(.*)"', (ROOT / "pyproject.toml").read_text(), re.M)
    described = [containers.compose_file(secrets_file), *map(containers.manifests, OVERLAYS)]
    assert set(re.findall(r'"image": "wordracer[\w-]*:?(.*?)"', json.dumps(described))) == {version}


def test_passwords_are_random_private_and_never_replaced(secrets, tmp_path):
    file = tmp_path / ".env"
    file.write_text("POSTGRES_PASSWORD=mine")
    run("make-secrets", file)
    made = read_secrets(file)
    assert made.keys() == secrets.keys() and made["POSTGRES_PASSWORD"] == "mine"
    assert len({*made.values(), *secrets.values()}) == 2 * len(secrets)
    assert file.stat().st_mode & 0o777 == 0o600


def test_compose_refuses_to_start_without_any_one_password(secrets, tmp_path):
    for missing in secrets.keys() - {"NATS_CLUSTER_PASSWORD"}:  # It has one NATS server.
        lines = (f"{name}={value}\n" for name, value in (secrets | {missing: ""}).items())
        (tmp_path / ".env").write_text("".join(lines))
        done = attempt("docker-compose", "--env-file", tmp_path / ".env", "config")
        assert done.returncode and "run deploy/make-secrets" in done.stderr, missing


def test_compose_opens_only_the_gateway_to_the_network(secrets_file):
    services = containers.compose_file(secrets_file)["services"]
    ports = [
        (name, port) for name, service in services.items() for port in service.get("ports", [])
    ]
    assert {name for name, port in ports if port.get("host_ip") != "127.0.0.1"} == {"gateway"}


def test_each_container_has_only_the_secrets_that_it_needs(described, secrets):
    def held(name):
        return {
            key.removesuffix("_PASSWORD") for key in secrets if secrets[key] in str(described[name])
        }

    for name, needs in NEEDS.items():
        servers = {"database": "POSTGRES", "cache": "REDIS"}
        own = {f"NATS_{name.upper().replace('-', '_')}"}
        assert held(name) == own | {servers[need] for need in servers.keys() & needs}
    assert held("migrate") == held("backup") == held("postgres") == {"POSTGRES"}
    assert (held("redis"), held("grafana"), held("prometheus")) == ({"REDIS"}, {"GRAFANA"}, set())


def test_grafana_is_given_its_dashboards_and_the_source_that_they_read(described):
    mounts = described["grafana"].mounts
    (source,) = yaml.safe_load(mounts["/etc/grafana/provisioning/datasources"]["prometheus.yml"])[
        "datasources"
    ]
    assert source["url"] == f"http://{described['prometheus'].hosts[0]}:9090"
    provider = yaml.safe_load(mounts["/etc/grafana/provisioning/dashboards"]["provider.yml"])
    files = mounts[provider["providers"][0]["options"]["path"]]
    for name in ("classrooms.json", "services.json"):
        panels = json.loads(files[name])["panels"]
        assert {panel["datasource"]["uid"] for panel in panels} == {source["uid"]}
