import copy

import pytest

from tests.deploy.api_server import api_server
from tests.deploy.containers import manifests, of_kind, pods
from wordracer_services.cli.hosting import NEEDS

overlays = pytest.mark.parametrize("overlay", ["small", "district"])


@pytest.fixture(scope="module")
def apply(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("kubernetes")) as apply:
        namespace = of_kind(manifests("small"), "Namespace")["wordracer"]
        assert apply(namespace, dry_run=False) == []
        yield apply


@overlays
def test_a_real_api_server_takes_every_object_without_a_warning(apply, overlay):
    for manifest in manifests(overlay):
        assert apply(manifest) == [], (manifest["kind"], manifest["metadata"]["name"])


@pytest.mark.parametrize(
    "fault, complaint",
    [
        ({"securityContext": {"runAsUser": 0}}, "restricted"),
        ({"readynessProbe": {}}, "readynessProbe"),
        ({"volumeMounts": [{"name": "none", "mountPath": "/none"}]}, "Not found"),
        ({"resources": {"requests": {"memory": "2Gi"}, "limits": {"memory": "1Gi"}}}, "limit"),
    ],
)
def test_it_complains_of_a_planted_fault(apply, fault, complaint):
    gateway = copy.deepcopy(of_kind(manifests("small"), "Deployment")["gateway"])
    gateway["spec"]["template"]["spec"]["containers"][0] |= fault
    assert complaint in str(apply(gateway))


@overlays
def test_each_service_but_the_bridge_scales_and_has_a_disruption_budget(overlay):
    objects = manifests(overlay)
    for name in NEEDS.keys() - {"robot-bridge"}:
        deployment = of_kind(objects, "Deployment")[name]["spec"]
        scaler = of_kind(objects, "HorizontalPodAutoscaler")[name]["spec"]
        assert scaler["scaleTargetRef"]["name"] == name
        assert scaler.get("minReplicas", 1) == {"small": 1, "district": 2}[overlay]
        assert "replicas" not in deployment  # Or each `apply` would undo the scaling.
        budget = of_kind(objects, "PodDisruptionBudget")[name]["spec"]
        assert budget["selector"] == deployment["selector"]


@overlays
def test_the_ingress_and_the_gateway_agree_on_the_host_and_no_secret_is_written_down(overlay):
    ingress = of_kind(manifests(overlay), "Ingress")["gateway"]["spec"]
    assert ingress["tls"][0]["hosts"] == [ingress["rules"][0]["host"]] == ["wordracer.example.org"]
    assert not of_kind(manifests(overlay), "Secret")


def test_the_network_lets_each_pod_reach_only_the_servers_that_it_needs():
    objects = manifests("district")
    labels = {
        pod["metadata"]["labels"]["app"]: pod["metadata"]["labels"] for _, pod in pods(objects)
    }
    policies = [policy["spec"] for policy in of_kind(objects, "NetworkPolicy").values()]
    assert {"podSelector": {}, "policyTypes": ["Ingress", "Egress"]}.items() <= policies[0].items()

    def callers(app, port):
        return {
            caller
            for policy in policies
            if _selects(policy["podSelector"], labels[app])
            for rule in policy.get("ingress", [])
            if {"port": port} in rule["ports"]
            for source in rule["from"]
            for caller in labels
            if "podSelector" in source and _selects(source["podSelector"], labels[caller])
        }

    def needing(part):
        return {name for name, needs in NEEDS.items() if part in needs}

    assert callers("postgres", 5432) == needing("database") | {"migrate", "backup"}
    assert callers("redis", 6379) == needing("cache")
    assert callers("nats", 4222) == needing("bus")
    assert callers("nats", 6222) == {"nats"}
    assert callers("prometheus", 9090) == {"grafana"}
    assert all(callers(name, 8000) == {"prometheus"} for name in NEEDS)


def _selects(selector, labels):
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(rule["key"]) in rule["values"] for rule in selector.get("matchExpressions", [])
    )
