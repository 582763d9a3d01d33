"""A sentence model's files, as sentence-transformers lays them out: in a folder, or on Hugging Face."""

import hashlib
import json
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
_FILES_OF_A_MODULE = {
    "Transformer": ("config.json", "sentence_bert_config.json", TOKENIZER, WEIGHTS),
    "Pooling": ("config.json",),
    "Dense": ("config.json", WEIGHTS),
    "Normalize": (),
}
_SAMPLED_BYTES = 4096


@dataclass(frozen=True)
class ModelFiles:
    """The files that are needed. A model's repository holds gigabytes more, for other runtimes."""

    paths: dict[str, Path]
    """By their names within the model's folder."""
    modules: dict[str, str]
    """The subfolder of each step of the model, such as `Pooling`."""

    @classmethod
    def of(cls, name: str) -> Self:
        """Find the files, and download those that are not here yet. Raises OSError or ValueError."""
        paths = {"modules.json": _located(name, "modules.json")}
        listed = json.loads(paths["modules.json"].read_bytes())
        modules = {module["type"].rpartition(".")[2]: module["path"] for module in listed}
        if len(modules) < len(listed) or not {"Transformer", "Pooling"} <= modules.keys() <= _FILES_OF_A_MODULE.keys():
            raise ValueError(f"it is made of {', '.join(modules)}, and not of one encoder with its pooling")
        for kind, folder in modules.items():
            for file in _FILES_OF_A_MODULE[kind]:
                paths[_within(folder, file)] = _located(name, _within(folder, file))
        return cls(paths, modules)

    def path(self, module: str, file: str) -> Path:
        return self.paths[_within(self.modules[module], file)]

    def settings(self, module: str, file: str = "config.json") -> dict[str, Any]:
        settings: dict[str, Any] = json.loads(self.path(module, file).read_bytes())
        return settings

    def copy_to(self, folder: Path) -> None:
        for name, path in self.paths.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(shutil.SameFileError):
                shutil.copyfile(path, folder / name)

    def fingerprint(self) -> str:
        """What tells this model from another, wherever it is kept. Training changes all weights, so a few will do."""
        weights = np.memmap(self.path("Transformer", WEIGHTS), mode="r")
        sample = weights[:: len(weights) // _SAMPLED_BYTES | 1]
        return hashlib.sha256(sample.tobytes() + str(len(weights)).encode()).hexdigest()[:16]


def _within(folder: str, file: str) -> str:
    if Path(folder).name != folder or folder == os.pardir:
        raise ValueError(f"its modules.json names {folder!r}, which is not a folder of its own")
    return f"{folder}/{file}" if folder else file


def _located(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    if os.path.isdir(folder := os.path.expanduser(name)) or name.startswith(("/", "~", ".")) or os.path.isabs(name):
        return Path(folder, file).resolve(strict=True)
    repository = name if "/" in name else f"sentence-transformers/{name}"
    with suppress(OSError):  # A model that is here is used as it is: a newer one would not fit the stored vectors.
        return Path(hf_hub_download(repository, file, local_files_only=True))
    return Path(hf_hub_download(repository, file))
