"""Makes the differences in `framevec/learn/prefinetuned`. See docs/design.md."""
