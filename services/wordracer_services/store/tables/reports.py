"""What the reports need beyond the record itself."""

from sqlalchemy import Index

from wordracer_services.store.tables.play import evidence

# A class's heat map reads a few words from each of thirty long records.
evidence_by_word = Index("ix_evidence_child_id_word", evidence.c.child_id, evidence.c.word)
