"""Turn a folder of documents into a knowledge base of cited facts."""

from factwell.errors import FactwellError, InputError, ModelError, NotFoundError, SchemaError, StoreError
from factwell.facts import Entity, Fact
from factwell.knowledge_base import KnowledgeBase
from factwell.records import Document
from factwell.schema import Schema

__all__ = [
    "Document",
    "Entity",
    "Fact",
    "FactwellError",
    "InputError",
    "KnowledgeBase",
    "ModelError",
    "NotFoundError",
    "Schema",
    "SchemaError",
    "StoreError",
]
