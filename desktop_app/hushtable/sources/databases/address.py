"""A database's URL. Its password is used to connect, and is never shown or stored."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hushtable.sources.options import UnreadableFileError

if TYPE_CHECKING:
    from sqlalchemy import URL

_SECRET = re.compile(r"(?i)pass|pwd|secret|token|key|credential|odbc_connect|conninfo")
_EXAMPLE = "postgresql://user:password@host/database"


@dataclass(frozen=True)
class Address:
    """A database's URL, which may hold a password."""

    url: str = field(repr=False)

    def parsed(self) -> "URL":
        from sqlalchemy import exc, make_url

        try:
            url = make_url(self.url.strip())
        except (exc.ArgumentError, ValueError):
            # The cause would quote the URL, password and all.
            raise UnreadableFileError(f"That is no database address like {_EXAMPLE}.") from None
        if "@" in (url.host or "") or (url.host and "@" in (url.database or "")):
            raise UnreadableFileError("Write an @ in a password as %40, and a / as %2F.")
        driver = url.drivername.lower()
        return url.set(drivername="postgresql" if driver == "postgres" else driver)

    @property
    def public(self) -> str:
        url = self.parsed()._replace(password=None)
        return str(url.difference_update_query(filter(_SECRET.search, url.query)))

    def with_password(self, password: str) -> "Address":
        url = self.parsed().set(password=password or None)
        return Address(url.render_as_string(hide_password=False))


def is_address(text: str) -> bool:
    """Whether a text looks like a database's URL, even a wrong one.

    Taken for a file's name, even a wrong address would be quoted with its password.
    """
    return re.match(r"""(?i)[\s"']*(?!https?:|file:)[a-z][\w+:]+://""", text) is not None
