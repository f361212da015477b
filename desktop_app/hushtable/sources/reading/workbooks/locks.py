"""A workbook with a password, decrypted in memory."""

import io

from hushtable.sources.options import LockedFileError, UnreadableFileError

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# Excel encrypts a workbook that is only protected from changes with this, and asks for nothing.
_EXCELS_OWN = "VelvetSweatshop"


def unlocked(data: bytes, password: str | None) -> bytes:
    if data.startswith(b"PK") or _ENCRYPTED not in data:
        return data
    from msoffcrypto.exceptions import InvalidKeyError
    from msoffcrypto.format.ooxml import OOXMLFile

    try:
        file = OOXMLFile(io.BytesIO(data))
        file.load_key(password=password or _EXCELS_OWN, verify_password=True)
        file.decrypt(plain := io.BytesIO())
    except InvalidKeyError:
        raise LockedFileError("has a password.") from None
    except Exception as error:  # The library has no one kind of error for a file that is cut short.
        raise UnreadableFileError(
            "has a password, and is damaged or locked in a way that only Excel can open. Save a copy without one."
        ) from error
    return plain.getvalue()
