"""The pages and the JSON API beneath them. Both show the records of `views`, which `KnowledgeBase` fills."""

from factwell.web.app import create_app
from factwell.web.server import Server

__all__ = ["Server", "create_app"]
