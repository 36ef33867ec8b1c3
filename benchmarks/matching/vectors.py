"""Make the word vectors from all-MiniLM-L6-v2: `python -m benchmarks.matching.vectors`.

It needs the `vectors` dependency group, and downloads the model's ONNX build from Hugging Face.
"""

from collections import defaultdict

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from annotator.matching.terms import related, root
from annotator.matching.vectors import WORD_VECTORS
from annotator.matching.vocabulary import Matrix, directions

MODEL = "Xenova/all-MiniLM-L6-v2"
# More dimensions rank no better: they tell near words apart, which the stems do already.
DIMENSIONS = 64
BATCH = 256


def embedded_words() -> dict[str, Matrix]:
    """Each whole English word of the model's vocabulary, embedded as a text of its own."""
    tokens = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).get_vocab()
    model = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    words = sorted(word for word in tokens if word.isascii() and word.isalnum())
    texts = np.array([[tokens["[CLS]"], tokens[word], tokens["[SEP]"]] for word in words])
    batches = [
        model.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)})
        for ids in np.array_split(texts, len(texts) // BATCH)
    ]
    return dict(zip(words, directions(np.vstack([states.mean(axis=1) for states, *_ in batches])), strict=True))


def by_stem(words: dict[str, Matrix]) -> dict[str, Matrix]:
    forms = defaultdict(list)
    for word, vector in words.items():
        forms[root(word)].append(vector)
    means = np.array([np.mean(vectors, axis=0) for vectors in forms.values()])
    return dict(zip(forms, directions(means - means.mean(axis=0)), strict=True))


def with_relatives(stem: str, vectors: dict[str, Matrix]) -> Matrix:
    """Drawn towards its relatives in WordNet, and most towards those that the model also finds near."""
    own = vectors[stem]
    relatives = np.reshape([vectors[word] for word in related(stem) if word in vectors], (-1, len(own)))
    pull = (relatives @ own).clip(min=0)
    return own + pull @ relatives / (pull.sum() + 0.5)


def compressed(vectors: Matrix) -> np.ndarray:
    """The principal components, a byte each."""
    centred = directions(vectors) - directions(vectors).mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -DIMENSIONS:]
    return (127 * directions(centred @ axes)).round().astype(np.int8)


if __name__ == "__main__":
    stems = by_stem(embedded_words())
    table = compressed(np.array([with_relatives(stem, stems) for stem in stems]))
    np.savez_compressed(WORD_VECTORS, stems=list(stems), vectors=table)
