"""What the Compose file and the manifests would start, in one form."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from tests.deploy.tools import ROOT, run

DOCKERFILES = {"wordracer": "deploy/Dockerfile", "wordracer-bridge": "deploy/edge/Dockerfile"}


@dataclass
class Container:
    name: str
    hosts: list[str]  # The names by which others reach it.
    command: list[str]
    environment: dict[str, str]
    mounts: dict[str, dict[str, str]]  # For each folder, the files that it starts with.


def _on_image(image, entrypoint, arguments, environment):
    """The command and the environment, with what the image adds to them."""
    dockerfile = DOCKERFILES.get(image.partition(":")[0])
    if not dockerfile:
        return [*entrypoint, *arguments], environment
    last_stage = (ROOT / dockerfile).read_text().rpartition("\nFROM ")[2]
    own = json.loads(re.search("^ENTRYPOINT (.*)", last_stage, re.M)[1])
    defaults = dict(re.findall(r"(WORDRACER_\w+)=(\S+)", last_stage))
    return [*(entrypoint or own), *arguments], defaults | environment


def compose_file(secrets_file):
    options = ("--env-file", secrets_file, "--profile", "backup", "config", "--format", "json")
    return json.loads(run("docker-compose", *options))


def of_compose(secrets_file):
    for name, service in compose_file(secrets_file)["services"].items():
        start = (service.get("entrypoint") or [], service.get("command") or [])
        mounts = {
            volume["target"]: _files(Path(volume["source"])) if volume["type"] == "bind" else {}
            for volume in service.get("volumes", [])
        }
        running = _on_image(service["image"], *start, service.get("environment", {}))
        yield Container(name, [name], *running, mounts)


def _files(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@cache
def manifests(overlay):
    return list(yaml.safe_load_all(run("kustomize", "build", f"k8s/overlays/{overlay}")))


def of_kind(objects, kind):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] == kind}


def pods(objects):
    """Each workload, with its pods' template."""
    for each in objects:
        spec = each.get("spec", {})
        if template := spec.get("jobTemplate", {}).get("spec", spec).get("template"):
            yield each, template


def of_kubernetes(overlay, secrets):
    objects = manifests(overlay)
    maps = {name: each["data"] for name, each in of_kind(objects, "ConfigMap").items()}
    for workload, template in pods(objects):
        labels, (container,) = template["metadata"]["labels"], template["spec"]["containers"]
        services = [
            name
            for name, service in of_kind(objects, "Service").items()
            if service["spec"]["selector"].items() <= labels.items()
        ]
        volumes = {each["name"]: each.get("configMap") for each in template["spec"]["volumes"]}
        mounts = {
            each["mountPath"]: maps[source["name"]] if (source := volumes.get(each["name"])) else {}
            for each in container["volumeMounts"]
        }
        count = workload["spec"].get("replicas") or 1
        for number in range(count):
            name = f"{labels['app']}-{number}" if count > 1 else labels["app"]
            environment = _environment(container, name, maps, secrets)
            start = (
                [_expand(word, environment) for word in container.get(part, [])]
                for part in ("command", "args")
            )
            hosts = [f"{name}.{service}" for service in services] if count > 1 else services
            yield Container(
                name, hosts, *_on_image(container["image"], *start, environment), mounts
            )


def _environment(container, pod_name, maps, secrets):
    """As the kubelet makes it: a value can use only the variables before it."""
    environment = {}
    for source in container.get("envFrom", []):
        environment |= maps[source["configMapRef"]["name"]]
    for variable in container.get("env", []):
        match variable:
            case {"value": text}:
                environment[variable["name"]] = _expand(text, environment)
            case {"valueFrom": {"secretKeyRef": {"name": "wordracer", "key": key}}}:
                environment[variable["name"]] = secrets[key]
            case {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}:
                environment[variable["name"]] = pod_name
            case _:
                raise AssertionError(f"{variable} has no known source")
    return environment


def _expand(text, environment):
    return re.sub(r"\$\((\w+)\)", lambda found: environment[found[1]], text)
