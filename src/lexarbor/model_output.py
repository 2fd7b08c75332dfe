"""Writing a model folder. Only the files of an earlier model are replaced, and all others stay where they are."""

import itertools
import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from lexarbor.errors import DataError, UsageError
from lexarbor.models import CONFIG, files_in, model_files, read_config, write_config
from lexarbor.records.files import StrPath
from lexarbor.records.outputs import beside, check_not_lexicon, check_output, is_database

log = logging.getLogger(__name__)


def check_model_output(path: StrPath, kind: str, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse `path` unless it is new, empty or a model of this kind. Call this before any work."""
    target = Path(path).resolve()
    check_output(path, inputs)
    _check_place(target)
    if os.path.lexists(target / CONFIG):
        _check_kind(Path(path), kind)
    elif target.exists() and any(not path.name.startswith(".") for path in target.iterdir()):
        raise UsageError(f"{path} holds other files; name a new or empty folder")


def _check_place(folder: Path) -> None:
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is a file, and a folder of that name is needed; name another output")
    if not os.access(nearest, os.W_OK):
        raise UsageError(f"{folder}: no permission to write here")
    check_not_lexicon(folder)


def _check_kind(folder: Path, kind: str) -> None:
    try:
        read_config(folder, kind, unfinished=True)
    except DataError as error:
        raise DataError(f"{error}. It is left as it is; name another output") from None


def work_folder(output: StrPath, suffix: str, *, kind: str | None = None) -> Path:
    """The folder beside `output` from which a stopped training goes on.

    Files named by a hash can share it with anyone's. For fixed names give `kind`: the folder must then be lexarbor's.
    """
    folder = Path(f"{Path(output).resolve()}.{suffix}")
    _check_place(folder)
    if kind:
        check_model_output(folder, kind)
        folder.mkdir(parents=True, exist_ok=True)
        write_config(folder, kind, {})
    return folder


@contextmanager
def model_output(path: StrPath, kind: str, inputs: Iterable[StrPath | None] = ()) -> Iterator[Path]:
    """An empty folder to fill, `write_config` included, whose files go to `path` if the block ends well."""
    check_model_output(path, kind, inputs)
    target = Path(path).resolve()
    # Inside a folder that exists, since it may be a mounted volume, and files are renamed only within one.
    partial = beside(target / "model" if target.exists() else target, "partial")
    partial.mkdir(parents=True)
    try:
        yield partial
        write_config(partial, kind, read_config(partial, kind) | {"files": files_in(partial)})
        for name in files_in(partial):
            with (partial / name).open("rb+") as file:
                os.fsync(file.fileno())
        if target.exists():
            _replace_model(target, partial, kind)
        else:
            partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _replace_model(target: Path, new: Path, kind: str) -> None:
    """An error puts every file back. After a kill, `config.json` says that the model is unfinished."""
    if os.path.lexists(target / CONFIG):
        _check_kind(target, kind)
    leaving = [name for name in model_files(target) if name != CONFIG and not is_database(target / name)]
    coming = [name for name in files_in(new) if name != CONFIG]
    (old := new / ".old").mkdir()
    with ExitStack() as undo:

        def move(source: Path, destination: Path) -> None:
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.rename(destination)
            undo.callback(destination.rename, source)

        def set_config(source: Path) -> None:
            if (config := target / CONFIG).exists():
                shutil.copy(config, backup := beside(old / CONFIG, "old"))
                undo.callback(backup.replace, config)
            else:
                undo.callback(config.unlink, missing_ok=True)
            source.replace(config)

        for place in sorted({place for name in coming for place in _obstacles(target, name, leaving)}):
            move(place, kept := _free_name(place))
            log.warning("the model needs the name %s, so what had that name is now %s", place, kept.name)
        write_config(old, kind, {"unfinished": True, "files": sorted({CONFIG, *leaving, *coming})})
        set_config(old / CONFIG)
        for name in leaving:
            move(target / name, old / name)
        for name in coming:
            move(new / name, target / name)
        set_config(new / CONFIG)
        undo.pop_all()
    for folder in sorted({folder for name in leaving for folder in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):  # it is not empty
            (target / folder).rmdir()


def _obstacles(target: Path, name: str, leaving: list[str]) -> Iterator[Path]:
    """What is not the old model's, and lies where the new model's file `name` must go."""
    for folder in reversed(Path(name).parents[:-1]):
        if (target / folder).is_symlink() or (target / folder).is_file():
            yield target / folder
            return
    if name not in leaving and os.path.lexists(target / name):
        yield target / name


def _free_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))
