"""Cleaning text, and scoring it with models and lexicons."""
