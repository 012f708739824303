"""A saved text reader in torch, for a GPU. It needs the extra `gpu`."""
