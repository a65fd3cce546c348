"""Signed graphs, and the measures of how divided they are."""
