"""The training loop: seeded, resumable, and fitted to a time budget."""

import json
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from rich.console import Console
from rich.progress import Progress
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.utils.data import DataLoader

from lexarbor.errors import UsageError

Row = TypeVar("Row")
CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class Schedule:
    """Training ends at `minutes` or `steps`, whichever comes first, and the learning rate falls to zero there.

    With `steps` alone a seed fixes the result; a time budget makes it depend on the machine's speed too.
    """

    minutes: float | None = None
    steps: int | None = None
    seed: int = 0
    warmup: float = 0.03
    validations: int = 5
    workers: int = 0
    """Forked processes that collate batches ahead of time, as a GPU needs."""

    def done(self, step: int, seconds: float) -> float:
        return max(step / self.steps if self.steps else 0, seconds / 60 / self.minutes if self.minutes else 0)


def fit(
    model: nn.Module,
    groups: list[dict[str, Any]],
    epoch: Callable[[np.random.Generator], Sequence[Any]],
    collate: Callable[[Any], dict[str, Any]],
    schedule: Schedule,
    checkpoint: Path,
    validate: Callable[[], dict[str, float]] | None = None,
) -> list[dict[str, float]]:
    """Train `model`, whose forward takes `collate(batch)` as keywords and returns a loss; return the learning curve.

    `groups` are AdamW parameter groups, each with its peak `lr`. `epoch` lists one pass's batches.
    If the file `checkpoint` exists, training goes on from it.
    """
    if not (schedule.minutes or schedule.steps):
        raise UsageError("training needs a budget above zero, in minutes or in steps")
    accelerator = Accelerator(mixed_precision="bf16" if has_bf16() else "no")
    model.to(accelerator.device)
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    peaks = [group["lr"] for group in optimizer.param_groups]
    state: dict[str, Any] = {"epoch": 0, "batch": 0, "step": 0, "seconds": 0.0, "curve": []}
    state = _restore(checkpoint, model, optimizer) if checkpoint.exists() else state
    wrapped, stepper = accelerator.prepare(model.train(), optimizer)
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    main, processes = accelerator.is_main_process, accelerator.num_processes
    console = Console(stderr=True, quiet=not main)
    saved, losses, done = time.monotonic(), [], schedule.done(state["step"], state["seconds"])
    with Progress(console=console, transient=True, refresh_per_second=1) as progress:
        bar = progress.add_task("training", total=1)
        while done < 1:
            batches = epoch(np.random.default_rng([schedule.seed, state["epoch"]]))
            places = range(state["batch"], len(batches), processes)
            own = [batches[(place + accelerator.process_index) % len(batches)] for place in places]
            collated, left = _collated(own, collate, schedule.workers), len(own)
            while done < 1 and left:
                started, left = time.monotonic(), left - 1
                torch.manual_seed(schedule.seed * 1_000_003 + state["step"] * processes + accelerator.process_index)
                rate = min((done + 1e-3) / schedule.warmup, (1 - done) / (1 - schedule.warmup))
                for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                    group["lr"] = peak * rate
                loss = wrapped(**send_to_device(next(collated), accelerator.device))
                accelerator.backward(loss)
                accelerator.clip_grad_norm_(parameters, 1.0)
                stepper.step()
                stepper.zero_grad()
                losses.append(loss.item())
                # All processes must see one clock, or they would stop at different steps.
                spent = torch.tensor(time.monotonic() - started, device=accelerator.device)
                state["seconds"] += accelerator.reduce(spent, "mean").item()
                state["batch"] += processes
                state["step"] += 1
                done = schedule.done(state["step"], state["seconds"])
                progress.update(bar, completed=done, description=f"training, loss {np.mean(losses[-50:]):.2f}")
                if done >= 1 or done * schedule.validations >= len(state["curve"]) + 1:
                    point = {"step": state["step"], "minutes": state["seconds"] / 60, "loss": float(np.mean(losses))}
                    model.eval()
                    state["curve"].append(point | (validate() if validate and main else {}))
                    console.print("  ".join(f"{name} {value:.5g}" for name, value in state["curve"][-1].items()))
                    model.train()
                    losses = []
                if main and (done >= 1 or time.monotonic() - saved > CHECKPOINT_SECONDS):
                    _save(checkpoint, model, optimizer, state)
                    saved = time.monotonic()
            state["epoch"], state["batch"] = state["epoch"] + 1, 0
    accelerator.unwrap_model(wrapped, keep_fp32_wrapper=False).eval().cpu()
    return list(state["curve"])


def _collated(batches: list[Any], collate: Callable[[Any], dict[str, Any]], workers: int) -> Iterator[dict[str, Any]]:
    if not workers:
        return map(collate, batches)
    # As bytes: a batch has dozens of small tensors, and sharing each one's memory takes longer than a step.
    loader: Any = DataLoader(batches, None, collate_fn=lambda batch: pickle.dumps(collate(batch)), num_workers=workers)  # type: ignore[arg-type]
    return map(pickle.loads, loader)


def similar_length_batches(
    rows: Sequence[Row], length: Callable[[Row], int], size: int, rng: np.random.Generator
) -> list[list[Row]]:
    """Shuffled batches in which little is padding."""
    shuffled = [rows[i] for i in rng.permutation(len(rows))]
    batches = []
    for start in range(0, len(rows), size * 40):
        pool = sorted(shuffled[start : start + size * 40], key=length)
        batches += [pool[i : i + size] for i in range(0, len(pool), size)]
    return [batches[i] for i in rng.permutation(len(batches))]


def has_bf16() -> bool:
    """Emulated bf16 is slower than float32, so it is used only where the hardware has it."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported()) and not torch.backends.mps.is_available()


def _save(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, state: dict[str, Any]) -> None:
    tensors = {f"model/{name}": value.contiguous() for name, value in model.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": value for name, value in moments.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(tensors, partial := path.with_suffix(".partial"), {"state": json.dumps(state)})
    partial.replace(path)


def _restore(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer) -> dict[str, Any]:
    weights: dict[str, Tensor] = {}
    moments: dict[int, dict[str, Tensor]] = {}
    with safe_open(path, "pt") as file:
        for key in file.keys():  # noqa: SIM118 (not a dict)
            match key.split("/"):
                case ["model", name]:
                    weights[name] = file.get_tensor(key)
                case [_, index, name]:
                    moments.setdefault(int(index), {})[name] = file.get_tensor(key).clone()
        state = json.loads(file.metadata()["state"])
    model.load_state_dict(weights)
    optimizer.load_state_dict({"state": moments, "param_groups": optimizer.state_dict()["param_groups"]})
    return dict(state)
