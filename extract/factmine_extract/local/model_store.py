"""Get each model's files, from Hugging Face on first need or from a folder."""

import hashlib
import json
import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from factmine_ingest import limits, watchdog
from factmine_ingest.debug_log import log

if TYPE_CHECKING:
    from factmine_extract.local.embedder import Embedder
    from factmine_extract.local.entailment import Entailment
    from factmine_extract.local.reader_model import Reader

HUB, NONE = "hub", "none"
_ANSWER_SECONDS = 3


@dataclass(frozen=True, slots=True)
class PinnedModel:
    name: str
    revision: str
    files: dict[str, str]
    """The SHA-256 of each file, by its name."""


MODELS = {
    role: PinnedModel(**pin)
    for role, pin in json.loads(Path(__file__).with_name("models.json").read_bytes()).items()
}


class ModelUnavailableError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class LocalModels:
    """Each model is loaded once in a process, or raises `ModelUnavailableError`."""

    origin: str = HUB
    """`hub`, `none`, or a folder that holds each model under its name."""

    def embedder(self) -> "Embedder":
        from factmine_extract.local.embedder import load

        return load(self._folder("embedder"))

    def multilingual(self) -> "Embedder":
        from factmine_extract.local.embedder import load_multilingual

        return load_multilingual(self._folder("multilingual"))

    def reader(self) -> "Reader":
        from factmine_extract.local.reader_model import load

        return load(self._folder("reader"))

    def entailment(self) -> "Entailment":
        from factmine_extract.local.entailment import load

        return load(self._folder("entailment"))

    def _folder(self, role: str) -> Path:
        folder = on_disk(role, self.origin)
        if folder is None and self.origin == HUB:
            folder = _download(role)
        if folder is None:
            why = {HUB: "could not be downloaded", NONE: "is switched off"}
            where = why.get(self.origin, f"is not in {self.origin}")
            raise ModelUnavailableError(f"the {role} model {MODELS[role].name} {where}")
        watchdog.allow(limits.FILE_SECONDS)
        if fault := _announced_damage(role, self.origin, folder):
            raise ModelUnavailableError(fault)
        return folder


def damage(role: str, origin: str, folder: Path) -> str | None:
    """Describe the first damaged file, if any.

    All are read in full, since weights with a few wrong bytes still load, and give wrong
    answers."""
    model = MODELS[role]
    for file, digest in model.files.items():
        path = folder / file
        try:
            if _digest(path) == digest:
                continue
        except OSError as error:
            return f"{path} cannot be opened ({error.strerror}); check its permissions"
        if origin == HUB:
            return f"{file} of {model.name} is damaged; delete {path.resolve()} to have it anew"
        return (
            f"{path} is damaged, or of another revision; fetch it again with: hf download"
            f" {model.name} {file} --revision {model.revision} --local-dir {folder}"
        )
    return None


def _digest(path: Path) -> str:
    if path.suffix == ".json":
        # Git on Windows changes the line ends of a text file.
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _announced_damage(role: str, origin: str, folder: Path) -> str | None:
    """Print any damage once, since jobs go on without a model and not all of them say why."""
    if fault := damage(role, origin, folder):
        print(f"The {role} model is not used: {fault}", file=sys.stderr)
    return fault


@cache
def on_disk(role: str, origin: str) -> Path | None:
    """Find a model's folder without asking a server, so that a fetched one needs no network."""
    model = MODELS[role]
    name, files = model.name, model.files
    if origin == NONE:
        return None
    folders = [Path(origin, name), Path(origin, name.partition("/")[2])]
    if origin == HUB:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        # Most accounts on Windows may make no links. One revision of a model needs none.
        os.environ["HF_HUB_DISABLE_SYMLINKS_WARNING"] = "1"
        from huggingface_hub.constants import HF_HUB_CACHE

        # By the cache's documented layout: importing the client takes longer than the rest.
        repository = f"models--{name.replace('/', '--')}"
        folders = [Path(HF_HUB_CACHE, repository, "snapshots", model.revision)]
    return next((f for f in folders if all((f / file).is_file() for file in files)), None)


@cache
def _download(role: str) -> Path | None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    model = MODELS[role]
    name = model.name
    print(f"Downloading {name} from Hugging Face, once. No document text is sent.", file=sys.stderr)
    watchdog.allow(limits.DOWNLOAD_SECONDS)
    try:
        # A download tries again for half a minute, even where there is no network at all.
        url = hf_hub_url(name, next(iter(model.files)), revision=model.revision)
        get_hf_file_metadata(url, timeout=_ANSWER_SECONDS)
        paths = [hf_hub_download(name, file, revision=model.revision) for file in model.files]
    # The client passes on the errors of whichever HTTP library it uses.
    except Exception as error:
        log(f"{name} could not be downloaded", trace=error)
        return None
    return Path(paths[0]).parent
