"""Neural language models: ELMo, masked-language training, and their checkpoints."""
