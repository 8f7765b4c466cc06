"""The choice of a model and of its extractor."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import streamlit as st

from absq_core.errors import ModelError
from absq_core.models import bundle
from absq_core.models.choice import AUTO, GENERAL, Fit
from absq_core.models.extractors import DEFAULT, can_run
from absq_core.models.profile import Profile
from absq_core.readers.wording import counted
from state.selection import kept

_EXTRACTORS = {
    DEFAULT: "Default",
    "double-propagation": "Double-Propagation",
    "jet": "JET",
    "tas-bert": "TAS-BERT",
    "extract-classify": "Extract-Classify",
}


def profile_of(name: str) -> Profile:
    folder = bundle.find_model(name)
    return _profile(folder, (folder / bundle.MANIFEST).stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _profile(folder: Path, changed: int) -> Profile:
    return bundle.load_profile(folder)


def installed_as(profile: Profile) -> str | None:
    """The name under which an analysis's own model is here, if it is."""
    names = [name for name, own in _sound_profiles().items() if own.name == profile.name]
    return profile.name if profile.name in names else next(iter(names), None)


def _sound_profiles() -> dict[str, Profile]:
    profiles = {}
    for name in bundle.list_models():
        with suppress(ModelError):  # reported when that model is chosen
            profiles[name] = profile_of(name)
    return profiles


def choose_model(key: str) -> str:
    """A model's name, or "auto"."""
    names = [AUTO, *bundle.list_models()]
    return st.selectbox(
        "Model",
        names,
        format_func=lambda name: "Automatic" if name == AUTO else name[:1].upper() + name[1:],
        width=240,
        **kept(key, AUTO, names),
    )


def fitting_model(fit: Fit, key: str) -> str:
    """The model that absq picks, with its reason. A long wait brings the offer of a faster one."""
    name, reason = fit.choice()
    if not fit.is_quicker_with_general(name):
        st.caption(reason)
        return name
    kinds = {name: "Most accurate", GENERAL: "Fast"}
    return st.radio(
        "This is a large file. How should it be read?",
        list(kinds),
        format_func=lambda own: f"{kinds[own]}: about {_minutes(fit.seconds(own))}",
        captions=[reason, "The model for any subject reads them, and finds its own categories."],
        **kept(key, name, kinds),
    )


def _minutes(seconds: float) -> str:
    return counted(max(round(seconds / 60), 1), "minute")


def extractor_name(name: str) -> str:
    return _EXTRACTORS.get(name, name)


def choose_extractor(label: str, names: Sequence[str], key: str) -> str:
    """Those that cannot run here come last, and are marked."""
    ordered = sorted(names, key=lambda name: not can_run(name))
    return st.selectbox(
        label,
        ordered,
        format_func=lambda name: extractor_name(name) + ("" if can_run(name) else " (needs spaCy)"),
        width=300,
        **kept(key, ordered[0], ordered),
    )


def warn_about(extractors: Collection[str], reviews: int) -> None:
    if not all(map(can_run, extractors)):
        st.warning(
            "Double-Propagation needs spaCy and its English model, which are not installed. "
            "docs/replication.md says how to add them.",
            icon=":material/extension_off:",
        )
    elif "tas-bert" in extractors:
        st.warning(
            "TAS-BERT is slow: it reads each sentence again for every likely category and "
            f"sentiment. Try it on a few reviews first; this run has {counted(reviews, 'review')}.",
            icon=":material/hourglass_top:",
        )
    elif set(extractors) != {DEFAULT}:
        st.caption("Another extractor than the default can take longer. You can cancel the run.")
