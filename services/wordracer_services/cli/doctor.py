"""`wordracer doctor`."""

import json
from dataclasses import asdict

import typer

from wordracer_services.cli.options import Json, taking
from wordracer_services.cli.settings import installation
from wordracer_services.runtime.settings import Settings


@taking(installation)
def doctor(settings: Settings, as_json: Json = False) -> None:
    """Check the versions, models, servers, certificate and disk. It changes nothing."""
    from wordracer_services.cli.checks import examine

    findings = examine(settings)
    if as_json:
        print(json.dumps([asdict(finding) for finding in findings]))
    else:
        for finding in findings:
            print(f"{finding.result:<8}{finding.check:<13}{finding.detail}")
    if any(finding.result == "failed" for finding in findings):
        raise typer.Exit(1)
