"""Finding spaCy's English pipeline: an installed copy, or else one fetched once into the user's cache."""

import asyncio
import hashlib
import importlib.util
import io
import os
import tempfile
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from factwell.errors import ModelError

PIPELINE = "en_core_web_sm"
VERSION = "3.8.0"
_CHANNEL = "conda-forge"
_ARCHIVE = f"spacy-model-{PIPELINE}-{VERSION}-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_TIMEOUT_SECONDS = 300


def locate() -> Path:
    """Return the pipeline's folder, fetching it on first use. Any number of processes may ask at once."""
    return _locate(_install)


def pack() -> bytes:
    """The pipeline as a zip file, for a machine that can't fetch it."""
    folder, packed = locate(), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    return packed.getvalue()


def unpack(packed: bytes) -> None:
    """Keep what `pack` gave, unless this machine has the pipeline."""

    def install(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, zipfile.ZipFile(io.BytesIO(packed)) as archive:
            archive.extractall(Path(scratch, "unpacked"))
            Path(scratch, "unpacked").rename(folder)

    _locate(install)


def _locate(install: Callable[[Path], None]) -> Path:
    spec = importlib.util.find_spec(PIPELINE)
    if spec and spec.origin and (installed := Path(spec.origin).parent / f"{PIPELINE}-{VERSION}").is_dir():
        return installed
    cache = Path(os.environ.get("FACTWELL_CACHE") or user_cache_path("factwell"))
    folder = cache / f"{PIPELINE}-{VERSION}"
    if not folder.is_dir():
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / f"{PIPELINE}.lock"):
                if not folder.is_dir():
                    install(folder)
        except OSError as error:
            raise ModelError(
                f"Can't keep spaCy's English pipeline in {cache}: {error.strerror or error}. "
                "Set FACTWELL_CACHE to a folder that you can write to."
            ) from error
    return folder


def _install(folder: Path) -> None:
    from rattler.package_streaming import extract

    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        archive, unpacked = Path(scratch, _ARCHIVE), Path(scratch, "unpacked")
        content = _download()
        if hashlib.sha256(content).hexdigest() != _SHA256:
            raise _unavailable("the download has the wrong checksum")
        archive.write_bytes(content)
        extract(archive, unpacked)
        # The folder appears whole or not at all, so readers need no lock.
        (unpacked / "site-packages" / PIPELINE / folder.name).rename(folder)


def _download() -> bytes:
    from rattler import Channel, Client
    from rattler.package_streaming import download_bytes

    url = f"{Channel(_CHANNEL).base_url.rstrip('/')}/noarch/{_ARCHIVE}"
    try:
        # A thread of its own, because a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, download_bytes(Client(timeout=_TIMEOUT_SECONDS), url)).result()
    except Exception as error:  # rattler's network errors share no base class
        raise _unavailable(f"{_CHANNEL} can't be reached") from error


def _unavailable(cause: str) -> ModelError:
    return ModelError(
        f"spaCy's English pipeline (13 MB) is needed once, and {cause}. Try again online, or install it with "
        f"`python -m spacy download {PIPELINE}` or `conda install -c {_CHANNEL} spacy-model-{PIPELINE}`."
    )
