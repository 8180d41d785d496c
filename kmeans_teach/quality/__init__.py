"""Judging a clustering."""
