"""Dagster definitions for a study, and runs of them without the UI."""
