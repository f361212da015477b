"""The only module that reaches the network: a download that the person asked for.

huggingface-hub's own call starts again after a cancel and checks no hash, so its session is used
for a ranged request instead.
"""

import hashlib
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

CHUNK_BYTES = 1 << 20


def download(
    entry: Entry,
    file: str,
    target: Path,
    sha256: str | None,
    progress: Callable[[int], None],
    stop: threading.Event,
) -> None:
    """`target` appears only when whole and verified. An interrupted download goes on next time."""
    if target.exists():
        return
    partial = target.with_name(f"{target.name}.part")
    url = hf_hub_url(
        entry.repository, file, revision=entry.revision, endpoint=os.environ.get("HF_ENDPOINT")
    )
    try:
        _fetch(entry, url, partial, progress, stop)
    except OfflineModeIsEnabled as error:
        raise ModelError(f"HF_HUB_OFFLINE is set. Unset it to download {entry.title}.") from error
    except httpx2.HTTPError as error:
        raise ModelError(
            f"The download of {entry.title} broke off. Check the connection and try again: "
            "it goes on from where it stopped."
        ) from error
    if sha256 is not None and _sha256(partial, stop) != sha256:
        partial.unlink()
        raise ModelError(f"{entry.title} arrived damaged and was removed. Try again.")
    partial.replace(target)


def _sha256(file: Path, stop: threading.Event) -> str:
    """In pieces, because gigabytes take long enough for Stop to be pressed."""
    digest = hashlib.sha256()
    with file.open("rb") as data:
        while chunk := data.read(CHUNK_BYTES):
            if stop.is_set():
                raise CancelledError
            digest.update(chunk)
    return digest.hexdigest()


def _fetch(
    entry: Entry, url: str, partial: Path, progress: Callable[[int], None], stop: threading.Event
) -> None:
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with get_session().stream("GET", url, headers=headers, timeout=timeout) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # It was already whole.
        if response.is_client_error:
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
