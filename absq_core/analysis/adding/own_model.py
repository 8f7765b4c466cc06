"""Finding again the model that made an analysis."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from absq_core.errors import ModelError
from absq_core.models import bundle
from absq_core.models.profile import Profile


def own_model(own: Profile, remembered: str | None = None, named: str | Path | None = None) -> Path:
    """The folder of that very model or, failing that, of its retrained successor."""
    if named is not None:
        check_model(own, bundle.load_profile(named))
        return bundle.find_model(named)
    successor = None
    for folder in _candidates(own.name, remembered):
        with suppress(ModelError):
            profile = bundle.load_profile(folder)
            if is_same_model(own, profile):
                return folder
            if profile.name == own.name:
                successor = successor or folder
    if successor is None:
        raise ModelError(
            f'This analysis was made by the model "{own.name}", which is not on this machine. '
            f"New reviews need the same one. Copy its folder into the one that "
            f"{bundle.MODELS_VARIABLE} names.",
            option="--model",
        )
    return successor


def check_model(own: Profile, profile: Profile) -> None:
    if profile.name != own.name and not is_same_model(own, profile):
        raise ModelError(
            f'This analysis was made by the model "{own.name}", and "{profile.name}" cannot add '
            "to it. Use the same model, or analyse all the reviews again."
        )


def is_same_model(one: Profile, other: Profile) -> bool:
    """No two trainings give the same posteriors on the held-out reviews."""
    return (
        one.manifest.encoder == other.manifest.encoder
        and one.manifest.thresholds == other.manifest.thresholds
        and one.manifest.calibrations == other.manifest.calibrations
        and all(
            np.array_equal(held_out.posteriors, other.held_out[origin].posteriors)
            for origin, held_out in one.held_out.items()
        )
    )


def folder_to_remember(folder: Path) -> str | None:
    """Only a model that cannot be found by its name needs its path saved."""
    listed = {path.resolve() for path in bundle.list_models().values()}
    return None if folder in listed else str(folder)


def _candidates(own_name: str, remembered: str | None) -> list[Path]:
    listed = bundle.list_models()
    folders = [listed[name] for name in sorted(listed, key=lambda name: name != own_name)]
    # A saved file may come from anyone, and must not make absq call on another computer.
    if remembered and not remembered.replace("\\", "/").startswith("//"):
        folders.insert(0, Path(remembered))
    return folders
