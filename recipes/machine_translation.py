"""Whole German and French definitions, which no wordnet here has."""

from collections.abc import Iterator
from pathlib import Path

import torch

from lexarbor.neural.encoder import find_pretrained
from lexarbor.neural.loop import has_bf16
from lexarbor.records import write_rows
from lexarbor.sememes.corpora import babelsememe
from recipes.labelling import unlabelled
from recipes.material import Material

TRANSLATOR = "google-t5/t5-small"
LANGUAGES = {"de": "German", "fr": "French"}
BATCH, MOST_CHARACTERS = 2048, 160


@torch.no_grad()
def write_translations(path: Path, material: Material) -> None:
    """Both languages get the gold synsets, and each gets half of the others."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    gold, folder = babelsememe("train", material.data), find_pretrained(TRANSLATOR)
    others, device = list(unlabelled(material, gold).values()), "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(folder).to(device, torch.bfloat16 if has_bf16() else torch.float32)

    def rows() -> Iterator[dict[str, object]]:
        for number, (language, name) in enumerate(LANGUAGES.items()):
            entries = [example.entry for example in gold] + others[number :: len(LANGUAGES)]
            entries = sorted(
                (e for e in entries if len(e.definition) < MOST_CHARACTERS), key=lambda e: len(e.definition)
            )
            for batch in (entries[start : start + BATCH] for start in range(0, len(entries), BATCH)):
                prompts = [f"translate English to {name}: {entry.definition}" for entry in batch]
                inputs = tokenizer(prompts, padding=True, return_tensors="pt").to(device)
                limit = 6 + len(batch[-1].definition) // 3
                texts = tokenizer.batch_decode(
                    model.generate(**inputs, max_new_tokens=limit).tolist(), skip_special_tokens=True
                )
                for entry, text in zip(batch, texts, strict=True):
                    if 0.6 * len(entry.definition) < len(text) < 10 + 2 * len(entry.definition):
                        yield {"id": entry.id, "language": language, "definition": text}

    write_rows(path, rows())
