"""The record: tables, migrations and every query."""
