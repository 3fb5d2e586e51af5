"""Trials of `agentic-search cluster`, with real processes on loopback and the scripted model."""
