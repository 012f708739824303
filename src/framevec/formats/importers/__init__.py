"""A module for each data format that can be read."""
