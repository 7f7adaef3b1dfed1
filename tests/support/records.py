"""Puts children and evidence straight into a database."""

from wordracer_services.store import children, evidence


def add_child(connection, name="Ada"):
    return children.add(connection, name, 0.0)


def add_evidence(connection, child_id, observed):
    evidence.append(connection, child_id, [evidence.as_row(each, "race") for each in observed])


def evidence_of(connection, child_id):
    return evidence.between(connection, child_id, 0, 2**31 - 1)
