"""Learning a router from tool schemas and the calls that an LLM made."""
