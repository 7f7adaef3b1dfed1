"""Each alert fires on made-up trouble. test_running.py runs them on a real game's series."""

import pytest
import yaml

from tests.deploy.tools import ROOT, run

FOLDER = ROOT / "deploy/prometheus"
RULES = {
    rule["alert"]: rule
    for group in yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"]
    for rule in group["rules"]
}
# The minute by which it fires, and its series: "A+BxN" is N steps of B, a minute apart, from A.
TROUBLE = {
    "VerdictsAreSlow": (
        10,
        {
            'wordracer_verdict_seconds_bucket{le="0.3"}': "0+90x10",
            'wordracer_verdict_seconds_bucket{le="1"}': "0+100x10",
            'wordracer_verdict_seconds_bucket{le="+Inf"}': "0+100x10",
        },
    ),
    "ChildrenAreToldToWait": (10, {"wordracer_told_to_wait_total": "0+12x10"}),
    "ManyAttemptsAreUnscored": (
        20,
        {
            'wordracer_attempts_total{outcome="unscored"}': "0+5x20",
            'wordracer_attempts_total{outcome="correct"}': "0+5x20",
        },
    ),
    "ScoresHaveDrifted": (
        4320,
        {"wordracer_score_sum": "0+0.8x2880 2304+0.5x1440", "wordracer_score_count": "0+1x4321"},
    ),
    "RobotsWentOffline": (20, {"wordracer_robots_online": "3x5 2x15", "wordracer_tablets": "9x20"}),
    "ServiceIsDown": (3, {'up{job="gateway"}': "1 0x3"}),
    "ServerIsUnreachable": (3, {'wordracer_server_up{server="nats"}': "1 0x3"}),
    "WorkIsPilingUp": (5, {'wordracer_backlog{subject="work.round_wanted"}': "0+40x5"}),
    "MessagesWereSetAside": (3, {'wordracer_messages_total{result="set_aside"}': "0 0 1 1"}),
    "RequestsAreFailing": (
        10,
        {
            'wordracer_requests_total{status="503"}': "0+1x10",
            'wordracer_requests_total{status="200"}': "0+9x10",
        },
    ),
    "CacheIsMissing": (30, {'wordracer_cache_lookups_total{result="miss"}': "0+20x30"}),
    "BackupIsOld": (3060, {"wordracer_last_backup_timestamp_seconds": "0x3060"}),
}


@pytest.mark.parametrize("config", ["compose.yml", "kubernetes.yml"])
def test_promtool_accepts_the_configuration(config):
    run("promtool", "check", "config", "--lint-fatal", FOLDER / config)


@pytest.mark.parametrize("alert", RULES)
def test_an_alert_fires_on_its_trouble_and_says_what_to_do(alert, tmp_path):
    minute, series = TROUBLE[alert]
    firing = f'group(ALERTS{{alertname="{alert}", alertstate="firing"}})'
    case = {
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [
            {"expr": firing, "eval_time": "0m", "exp_samples": []},
            {"expr": firing, "eval_time": f"{minute}m", "exp_samples": [{"value": 1}]},
        ],
    }
    often = "1m" if minute < 60 else "1h"
    test = {"rule_files": [f"{FOLDER}/alerts.yml"], "evaluation_interval": often, "tests": [case]}
    (tmp_path / "test.yml").write_text(yaml.dump(test))
    run("promtool", "test", "rules", tmp_path / "test.yml")
    assert all(RULES[alert]["annotations"][key].endswith(".") for key in ("summary", "action"))
