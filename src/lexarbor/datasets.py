"""Public datasets: where each comes from (`datasets.toml`), and where it is on this machine."""

import ast
import io
import json
import logging
import lzma
import os
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from lexarbor.errors import DataError, UsageError
from lexarbor.records import StrPath, atomic_file

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """One download and the files made from it. With no `url`, the user places the files."""

    files: list[str]
    url: str = ""
    sha256: str = ""
    convert: str = ""
    inside: str = ""
    """The path of the zip within the zip that holds the files."""


@dataclass(frozen=True)
class Dataset:
    content: str
    terms: str
    sources: list[Source]
    obtain: str = ""
    """How to get the files that have no pinned address."""


@cache
def index() -> dict[str, Dataset]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: Dataset(**fields | {"sources": [Source(**source) for source in fields["sources"]]})
        for name, fields in listed.items()
    }


def dataset_dir(name: str, data: StrPath | None = None) -> Path:
    """The folder of a dataset.

    If `data` or LEXARBOR_DATA names a folder, that is where it is, and nothing is downloaded. Otherwise it is in
    the cache, and is downloaded on first use.
    """
    if not (data or os.environ.get("LEXARBOR_DATA")):
        return download(name)
    folder = folder_of(name, data)
    if not folder.is_dir():
        raise DataError(f"{folder}: no such folder. Run `lexarbor data get {name} --data {folder.parent}`")
    return folder


def state(name: str, data: StrPath | None = None) -> str:
    missing = _missing(name, data)
    return "here" if not missing else "to download" if all(source.url for source in missing) else "to place by hand"


def download(name: str, data: StrPath | None = None) -> Path:
    """Fetch the files of a dataset that are not here yet, and return its folder."""
    folder = folder_of(name, data)
    for source in _missing(name, data):
        wanted = ", ".join(str(folder / file) for file in source.files)
        if not source.url:
            raise DataError(f"{name} is not downloaded by lexarbor. {index()[name].obtain} Place {wanted}")
        log.info("downloading %s", source.url)
        try:
            contents = dict(_unpack(source, _fetch(source)))
        except (OSError, ValueError) as error:
            raise DataError(
                f"could not download {source.url} ({error}). Get it another way and place {wanted}"
            ) from None
        for file in source.files:
            with atomic_file(folder / file) as partial:
                partial.write_bytes(contents[file])
    return folder


def folder_of(name: str, data: StrPath | None = None) -> Path:
    """Where a dataset is kept, whether or not it is there."""
    if name not in index():
        raise UsageError(f"no dataset is named {name!r}; there are {', '.join(index())}")
    if root := data or os.environ.get("LEXARBOR_DATA"):
        return Path(root) / name
    import pooch

    return Path(pooch.os_cache("lexarbor")) / name


def _missing(name: str, data: StrPath | None) -> list[Source]:
    folder = folder_of(name, data)
    return [source for source in index()[name].sources if not all((folder / file).exists() for file in source.files)]


def _fetch(source: Source) -> bytes:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        return Path(pooch.retrieve(source.url, f"sha256:{source.sha256}", "download", folder)).read_bytes()


def _unpack(source: Source, content: bytes) -> Iterator[tuple[str, bytes]]:
    if not source.url.endswith(".zip"):
        if source.convert == "literals":  # published as one Python literal a line, with sets
            records = map(ast.literal_eval, filter(str.strip, content.decode("utf-8").split("\n")))
            lines = (json.dumps(record, ensure_ascii=False, default=sorted) + "\n" for record in records)
            content = "".join(lines).encode("utf-8")
        yield source.files[0], content
        return
    if source.inside:
        content = _member(content, source.inside)
    for file in source.files:
        member = _member(content, file.removesuffix(".xz"))
        yield file, lzma.compress(member) if file.endswith(".xz") else member


def _member(content: bytes, name: str) -> bytes:
    """The file of a zip whose path ends in `name`. No path in an archive is ever written to."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        found = {archive.read(member) for member in archive.namelist() if PurePosixPath(member).match(name)}
    if len(found) != 1:
        raise ValueError(f"the archive has {'several files named' if found else 'no'} {name}")
    return found.pop()
