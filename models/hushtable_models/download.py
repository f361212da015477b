"""The only module that reaches the network: a download that the person asked for.

huggingface-hub's own call starts again after a cancel, checks no hash, and cannot be stopped while
it waits to retry. So its session is used for a ranged request instead.
"""

import hashlib
import logging
import os
import threading
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

from hushtable_models.catalogue import Entry
from hushtable_models.errors import CancelledError, HubRefusedError, ModelError

# Read when huggingface-hub is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import httpx2
from huggingface_hub import constants, get_session, hf_hub_url
from huggingface_hub.errors import OfflineModeIsEnabled

log = logging.getLogger(__name__)

CHUNK_BYTES = 1 << 20
# Before each further try. One that gets further than any before it starts the series again.
PAUSES_S = (1.0, 3.0, 8.0)
LONGEST_PAUSE_S = 60.0
_TRY_LATER = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def download(
    entry: Entry,
    file: str,
    target: Path,
    sha256: str | None,
    progress: Callable[[int], None],
    stop: threading.Event,
) -> None:
    """Download one file of a model.

    `target` appears only when whole and verified. An interrupted download goes on next time.
    """
    if target.exists():
        return
    partial = target.with_name(f"{target.name}.part")
    url = hf_hub_url(
        entry.repository, file, revision=entry.revision, endpoint=os.environ.get("HF_ENDPOINT")
    )
    try:
        _persist(lambda: _fetch(entry, url, partial, progress, stop), partial, stop)
    except OfflineModeIsEnabled as error:
        raise ModelError(f"HF_HUB_OFFLINE is set. Unset it to download {entry.title}.") from error
    except httpx2.HTTPStatusError as error:
        raise ModelError(
            f"The model hub is busy (HTTP {error.response.status_code}). Try again in a few "
            f"minutes: the download of {entry.title} goes on from where it stopped."
        ) from error
    except httpx2.HTTPError as error:
        raise ModelError(
            f"The download of {entry.title} broke off. Check the connection and try again: "
            "it goes on from where it stopped."
        ) from error
    if sha256 is not None and _sha256(partial, stop) != sha256:
        partial.unlink()
        raise ModelError(f"{entry.title} arrived damaged and was removed. Try again.")
    partial.replace(target)


def _persist(fetch: Callable[[], None], partial: Path, stop: threading.Event) -> None:
    """Call `fetch` again after each break, with growing pauses, for as long as it gets further."""
    pauses, furthest = list(PAUSES_S), _size(partial)
    while True:
        try:
            return fetch()
        except httpx2.HTTPError as error:
            log.warning("A download broke off.", exc_info=True)
            if _size(partial) > furthest:
                pauses, furthest = list(PAUSES_S), _size(partial)
            if not pauses:
                raise
            if stop.wait(max(pauses.pop(0), _pause_asked_for(error))):
                raise CancelledError from error


def _pause_asked_for(error: httpx2.HTTPError) -> float:
    if not isinstance(error, httpx2.HTTPStatusError):
        return 0
    seconds = error.response.headers.get("Retry-After", "")
    return min(float(seconds), LONGEST_PAUSE_S) if seconds.isdecimal() else 0


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def _sha256(file: Path, stop: threading.Event) -> str:
    """A file's hash, read in pieces so that Stop works on gigabytes."""
    digest = hashlib.sha256()
    with file.open("rb") as data:
        while chunk := data.read(CHUNK_BYTES):
            if stop.is_set():
                raise CancelledError
            digest.update(chunk)
    return digest.hexdigest()


def _session() -> httpx2.Client:
    try:
        return get_session()
    except (ImportError, ValueError, httpx2.InvalidURL) as error:
        raise ModelError(
            "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
            "Give one that begins with http://, https:// or socks5://, or unset it."
        ) from error


def _fetch(
    entry: Entry, url: str, partial: Path, progress: Callable[[int], None], stop: threading.Event
) -> None:
    have = _size(partial)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with _session().stream("GET", url, headers=headers, timeout=timeout) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # It was already whole.
        if response.is_client_error and response.status_code not in _TRY_LATER:
            raise HubRefusedError(
                f"The model hub refused {entry.title} (HTTP {response.status_code})."
            )
        response.raise_for_status()
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        with partial.open("ab" if resumed else "wb") as output:
            for chunk in response.iter_bytes(CHUNK_BYTES):
                output.write(chunk)
                progress(output.tell())
                if stop.is_set():
                    raise CancelledError
