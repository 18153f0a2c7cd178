"""Stored pickles name `Proof` by this module."""

from ._native import Proof, prove

__all__ = ["Proof", "prove"]
