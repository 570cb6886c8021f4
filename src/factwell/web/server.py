"""Listen on a port, and serve one knowledge base there."""

import ipaddress
import os
import secrets
import socket
from pathlib import Path
from urllib.parse import urlencode

import uvicorn

from factwell.errors import FactwellError
from factwell.knowledge_base import KnowledgeBase
from factwell.web.app import create_app

SHORTEST_TOKEN = 12


class Server:
    """The port is taken here, so that `url` is known, and answers wait, before `run` is called."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        host: str = "127.0.0.1",
        port: int = 8000,
        token: str | None = None,
        read_only: bool = False,
    ) -> None:
        with KnowledgeBase(path) as base:
            base.is_complete()  # a missing or foreign file is refused now, not on every page
        if token and len(token) < SHORTEST_TOKEN:
            raise FactwellError(f"A token needs at least {SHORTEST_TOKEN} characters.")
        try:
            family, *_, address = min(socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM))
            self._socket = socket.create_server(address[:2], family=family)
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None) or 0
            cause = os.strerror(code) if code > 0 else error
            raise FactwellError(f"Can't listen on {host}:{port}: {cause}. Choose another --port or --host.") from error
        bound, port = self._socket.getsockname()[:2]
        token = token_for(bound, token)
        shown = socket.gethostname() if ipaddress.ip_address(bound).is_unspecified else bound
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/"
        self.url += f"?{urlencode({'token': token})}" if token else ""
        app = create_app(Path(path), token=token, read_only=read_only)
        # The access log would record every name looked up, and the token.
        config = uvicorn.Config(app, log_level="warning", access_log=False, proxy_headers=False, server_header=False)
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until Ctrl+C, or `stop` from another thread."""
        try:
            self._server.run([self._socket])
        except KeyboardInterrupt:
            pass
        finally:
            self._socket.close()

    def stop(self) -> None:
        self._server.should_exit = True


def token_for(address: str, given: str | None) -> str | None:
    """Any address but loopback needs one."""
    return given or (None if ipaddress.ip_address(address).is_loopback else secrets.token_urlsafe(24))
