"""Relations as data, and the types of value that they take."""

from factwell.schema import names, places, values
from factwell.schema.catalogue import Schema
from factwell.schema.relation import Cardinality, Link, Relation, Slot

__all__ = ["Cardinality", "Link", "Relation", "Schema", "Slot", "names", "places", "values"]
