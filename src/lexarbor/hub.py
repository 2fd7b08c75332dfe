"""Models on Hugging Face: which names mean one, and fetching it once."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from lexarbor.errors import DataError

log = logging.getLogger(__name__)

# `models/mine`, typed in the wrong working directory, has the form of `owner/repository`.
_USUAL_FOLDERS = re.compile(
    r"(my[-_]?)?(model|checkpoint|ckpt|weight|out|output|result|run|experiment|data|dataset|trained|saved|"
    r"sememe|sense|hierarchy|build|tmp|temp|work|home|desktop|document|download)s?",
    re.IGNORECASE,
)


def is_repository(model: str | Path) -> bool:
    """Whether `model` is `owner/repository`. A name that looks like a mistyped folder is none, and is sent nowhere."""
    if not isinstance(model, str) or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model, re.ASCII):
        return False
    owner, name = model.split("/")
    alike = get_close_matches(owner, [path.name for path in Path().glob("*")], cutoff=0.75)
    misspelt = any(Path(folder, name).is_dir() for folder in alike)
    return not (Path(owner).is_dir() or _USUAL_FOLDERS.fullmatch(owner) or misspelt)


def fetch(repository: str, patterns: list[str], is_whole: Callable[[Path], bool] = lambda _: True) -> Path:
    """The folder with the repository's files that match `patterns`. Once it is cached, no request is made.

    Other programs share the cache, and may have fetched only a part: `is_whole` tells.
    """
    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):
        cached = Path(snapshot_download(repository, allow_patterns=patterns, local_files_only=True))
        if (cached / "config.json").exists() and is_whole(cached):
            return cached
    log.warning("%s is no folder here, so it is downloaded from Hugging Face", repository)
    try:
        # config.json comes last, so that a download that was cut short is never taken for a whole one.
        snapshot_download(repository, allow_patterns=patterns, ignore_patterns="config.json")
        return Path(snapshot_download(repository, allow_patterns=patterns))
    except Exception as error:  # the hub's client raises its own, httpx's and the system's
        raise DataError(f"{repository} is no folder here, and fetching it from Hugging Face failed: {error}") from error
