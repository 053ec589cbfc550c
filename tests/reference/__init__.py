"""Slow, plain oracles that share no code with grank."""
