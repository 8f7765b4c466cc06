"""The one training loop: length-sorted batches, AdamW, a checkpoint after every epoch."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import save
from torch import Tensor, nn

from absq_core.files import write_files
from absq_core.networks.network import read_weights
from absq_core.progress import Progress
from absq_core.training.recipe import Schedule

Item = TypeVar("Item")

_WARM_UP = 0.06
_AVERAGING_RATE = 0.5
# LoRA's up-projection starts at zero and learns better at a higher rate (LoRA+, Hayou et al.).
_UP_PROJECTION_BOOST = 2


def trained_weights(module: nn.Module) -> dict[str, Tensor]:
    return {name: weight for name, weight in module.named_parameters() if weight.requires_grad}


def stored_weights(module: nn.Module) -> dict[str, Tensor]:
    """The trained weights, in the half precision in which they are saved."""
    return {name: weight.detach().cpu().half() for name, weight in trained_weights(module).items()}


def fit(
    module: nn.Module,
    epochs: Sequence[Sequence[Item]],
    loss: Callable[[list[Item]], Tensor],
    *,
    length: Callable[[Item], int],
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """Train on each epoch's items in turn, carrying on from the checkpoint if there is one."""
    weights = trained_weights(module)
    rates = sorted({_rate(name, schedule) for name in weights})
    groups = [[w for name, w in weights.items() if _rate(name, schedule) == r] for r in rates]
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=True)
    plan = [
        _batches(items, length, schedule.batch_size, random.Random(f"{seed} {epoch}"))
        for epoch, items in enumerate(epochs)
    ]
    finished = _restore(checkpoint, weights, optimiser) if checkpoint.exists() else 0
    step, steps = sum(map(len, plan[:finished])), sum(map(len, plan))
    decaying = sum(map(len, plan[: len(plan) - schedule.averaged_epochs]))
    module.train()
    for epoch in range(finished, len(plan)):
        torch.manual_seed(seed * 1000 + epoch)
        for batch in plan[epoch]:
            step += 1
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * _rate_scale(step, decaying)
            optimiser.zero_grad()
            loss(batch).backward()
            nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimiser.step()
            if step > decaying:
                for weight, state in optimiser.state.items():
                    state.setdefault("mean", weight.data.clone())
                    state["mean"].lerp_(weight.data, 1 / (step - decaying))
            progress("Training the network", step, steps)
        _save(checkpoint, weights, optimiser, epoch + 1)
    for weight, state in optimiser.state.items():
        weight.data.copy_(state.get("mean", weight.data))
    module.eval()


def _rate_scale(step: int, decaying: int) -> float:
    """Up, then down to nothing; then level, while the weights are averaged (Izmailov et al.)."""
    if step > decaying:
        return _AVERAGING_RATE
    return min(step / (_WARM_UP * decaying), (decaying - step + 1) / ((1 - _WARM_UP) * decaying), 1)


def _rate(name: str, schedule: Schedule) -> float:
    if ".lora_B." in name:
        return schedule.adapter_rate * _UP_PROJECTION_BOOST
    return schedule.adapter_rate if name.startswith("encoder.") else schedule.head_rate


def _batches(
    items: Sequence[Item], length: Callable[[Item], int], size: int, rng: random.Random
) -> list[list[Item]]:
    """Batches of like length, to spare padding, with enough jitter to differ between epochs."""
    ordered = sorted(items, key=lambda item: length(item) * rng.uniform(0.93, 1.07))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches


def _save(
    path: Path, weights: dict[str, Tensor], optimiser: torch.optim.Optimizer, epochs: int
) -> None:
    tensors = {"epochs": torch.tensor(epochs), **weights}
    for name, weight in weights.items():
        tensors |= {f"{name}/{key}": value for key, value in optimiser.state[weight].items()}
    content = save({name: tensor.detach().cpu().clone() for name, tensor in tensors.items()})
    write_files(path.parent, {path.name: content})


def _restore(path: Path, weights: dict[str, Tensor], optimiser: torch.optim.Optimizer) -> int:
    tensors = read_weights(path)
    for name, weight in weights.items():
        weight.data.copy_(tensors[name])
    for key, value in tensors.items():
        name, _, moment = key.partition("/")
        if moment:
            optimiser.state[weights[name]][moment] = value.to(weights[name].device)
    return int(tensors["epochs"])
