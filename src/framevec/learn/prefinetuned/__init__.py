"""What the default encoders have learned from other bots, as a difference from their weights.

`python -m prefinetuning` makes the files here (pre-finetuning, Aghajanyan et al. 2021).
"""
