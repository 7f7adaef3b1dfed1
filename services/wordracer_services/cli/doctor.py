"""`wordracer doctor`."""

import json
from dataclasses import asdict

import typer

from wordracer_services.cli import serve
from wordracer_services.cli.options import Json, Models
from wordracer_services.runtime.addresses import public_origin
from wordracer_services.runtime.settings import Settings


def doctor(
    data_dir: serve.DataDir = serve.DATA_DIR,
    nats: serve.Nats = None,
    redis: serve.Redis = None,
    database: serve.Database = None,
    public_url: serve.PublicUrl = "",
    address: serve.Address = "",
    certificate: serve.Certificate = None,
    key: serve.Key = None,
    models: Models = None,
    as_json: Json = False,
) -> None:
    """Check the versions, models, servers, certificate and disk. It changes nothing."""
    from wordracer_services.cli.checks import examine

    settings = Settings(
        data_dir,
        nats=nats,
        redis=redis,
        database=database,
        public_url=public_origin(public_url) if public_url else None,
        address=address,
        certificate=certificate,
        key=key,
    )
    findings = examine(settings)
    if as_json:
        print(json.dumps([asdict(finding) for finding in findings]))
    else:
        for finding in findings:
            print(f"{finding.result:<8}{finding.check:<13}{finding.detail}")
    if any(finding.result == "failed" for finding in findings):
        raise typer.Exit(1)
