"""Sources of claims that were learnt from known facts. `factwell.learning` makes their models."""

from factwell.reading.learnt.model import METHODS, Method, Model
from factwell.reading.learnt.sources import LearntSource, ShippedMultiR, shipped_multir

__all__ = ["METHODS", "LearntSource", "Method", "Model", "ShippedMultiR", "shipped_multir"]
