"""An index of log lines: its files, and search over them."""
