"""Answering a text with a tool call, or with the reason to leave it to an LLM."""
