"""Scoring and auditing logs of tool calls."""
