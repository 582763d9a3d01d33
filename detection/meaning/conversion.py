"""Convert an encoder of the BERT family for CTranslate2, which runs it in 8 bits.

CTranslate2's own converter needs PyTorch, which on Linux installs gigabytes of CUDA.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path

from detection.meaning.model_files import WEIGHTS, ModelFiles

CONVERSION_VERSION = 1
# Each kind of encoder, with the row at which its table of positions begins.
FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}


def converted(files: ModelFiles) -> Path:
    """The folder of the converted encoder, in the user's cache. Converting takes seconds, and is done once."""
    folder = user_cache_path("copytrail", appauthor=False) / f"model-{CONVERSION_VERSION}-{files.fingerprint()}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.exists():
                (made := Path(scratch, "model")).mkdir()
                _specification(files).save(str(made))
                made.rename(folder)
    return folder


def _specification(files: ModelFiles) -> Any:
    from ctranslate2 import specs
    from safetensors.numpy import load_file

    settings = files.settings("Transformer")
    if (kind := settings.get("model_type")) not in FIRST_POSITION or settings.get("hidden_act") != "gelu":
        raise ValueError(f"its kind is {kind}, and only these can be run: {', '.join(FIRST_POSITION)}")
    weights = {
        name.removeprefix("bert.").removeprefix("roberta."): weight.astype(np.float32, copy=False)
        for name, weight in load_file(files.path("Transformer", WEIGHTS)).items()
    }

    def of(*names: str) -> tuple[NDArray[np.float32], ...]:
        """The weights and the biases of these layers, side by side."""
        return tuple(np.concatenate([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))

    encoder = specs.TransformerEncoderSpec(
        settings["num_hidden_layers"],
        settings["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = pieces = weights["embeddings.word_embeddings.weight"]
    # A sentence alone is all of the first token type, so that type's vector is the same at every position.
    positions = weights["embeddings.position_embeddings.weight"][FIRST_POSITION[kind] :]
    encoder.position_encodings.encodings = positions + weights["embeddings.token_type_embeddings.weight"][0]
    encoder.layernorm_embedding.gamma, encoder.layernorm_embedding.beta = of("embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at, attention, feed = f"encoder.layer.{number}", layer.self_attention, layer.ffn
        heads = [f"{at}.attention.self.{part}" for part in ("query", "key", "value")]
        attention.linear[0].weight, attention.linear[0].bias = of(*heads)
        attention.linear[1].weight, attention.linear[1].bias = of(f"{at}.attention.output.dense")
        attention.layer_norm.gamma, attention.layer_norm.beta = of(f"{at}.attention.output.LayerNorm")
        feed.linear_0.weight, feed.linear_0.bias = of(f"{at}.intermediate.dense")
        feed.linear_1.weight, feed.linear_1.bias = of(f"{at}.output.dense")
        feed.layer_norm.gamma, feed.layer_norm.beta = of(f"{at}.output.LayerNorm")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.register_vocabulary([*map(str, range(len(pieces)))])  # it is given numbers, and never reads these
    model.config.unk_token, model.config.layer_norm_epsilon = "0", settings["layer_norm_eps"]
    model.validate()
    model.optimize("int8")
    return model
