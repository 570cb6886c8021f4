"""Models as data: named arrays and a JSON header in one `.npz` file, with no pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwell.errors import ModelError
from factwell.output import writing

MAX_UNPACKED_BYTES = 512 * 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, AttributeError, RuntimeError)


def pack_model(kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> bytes:
    text, content = json.dumps({"kind": kind, "version": version, **header}), io.BytesIO()
    np.savez_compressed(content, header=np.frombuffer(text.encode(), np.uint8), **arrays)
    return content.getvalue()


def save_model(path: str | Path, kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    with writing(path) as stream:
        stream.write(pack_model(kind, version, header, arrays))


@contextmanager
def loading_model(
    path: str | Path, kind: str, version: int, data: bytes | None = None
) -> Iterator[tuple[dict[str, Any], dict[str, NDArray[Any]]]]:
    """The header and arrays. Build the model inside the block, where a missing or misshapen part is a ModelError.

    Given `data`, the path only names the model in messages.
    """
    try:
        with zipfile.ZipFile(path if data is None else io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ModelError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB, the limit for a model.")
        with np.load(path if data is None else io.BytesIO(data), allow_pickle=False) as saved:
            arrays = dict(saved)
        header = json.loads(arrays.pop("header").tobytes())
        if header["kind"] != kind:
            raise ValueError("another kind of model")
        if header["version"] != version:
            raise ModelError(f"{path} is from another version of factwell: upgrade, or train it again.")
        yield header, arrays
    except OSError as error:
        raise ModelError(f"{path} can't be read: {error.strerror}.") from error
    except (*_DAMAGE, MemoryError) as error:
        raise ModelError(f"{path} is damaged, or isn't a {kind}.") from error
