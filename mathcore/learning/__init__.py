"""Prediction and learning from data, one algorithm to a module."""
