"""Referents of many documents become entities."""

from factwell.linking.judgements import merge, separate
from factwell.linking.linker import link
from factwell.linking.records import Anchor, Constraint, Linking

__all__ = ["Anchor", "Constraint", "Linking", "link", "merge", "separate"]
