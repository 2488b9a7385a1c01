"""Keeps the passwords and tokens of addresses out of all that a batch writes or prints."""

import re

_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]+://"


def is_address(path: str) -> bool:
    return re.match(_SCHEME, path) is not None


def without_login(path: str) -> str:
    """A password may hold a bare / or ?, so a colon that no port follows opens one."""
    return re.sub(rf"^({_SCHEME})([^/?]*@|[^/?:\[]*:(?![0-9]*([/?#]|$)).*@)", r"\1", path)


def shown(path: str) -> str:
    """An address loses its login, query and fragment. A file's path stays as it is."""
    return re.split("[?#]", without_login(path))[0] if is_address(path) else path


def hide_secrets_of(text: str, *paths: str) -> str:
    for path in sorted(paths, key=len, reverse=True):  # one may be the start of another
        text = text.replace(path, shown(path))
    return text


def hide_secrets(message: str, *paths: str) -> str:
    """Of every address. Naming them as `paths` also covers those that hold spaces."""
    address = rf"{_SCHEME}\S*[^\s'\":;,.)]"
    return re.sub(address, lambda found: shown(found[0]), hide_secrets_of(message, *paths))
