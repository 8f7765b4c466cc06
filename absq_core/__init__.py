"""Aspect-based sentiment quantification. docs/python.md lists the public names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from absq_core import charts as charts
    from absq_core import export as export
    from absq_core import insights as insights
    from absq_core.analysis import Analysis as Analysis
    from absq_core.analysis.filing import refile as refile
    from absq_core.analysis.pipeline import analyze as analyze
    from absq_core.analysis.saved import load as load
    from absq_core.analysis.saved import save as save
    from absq_core.analysis.scoring import score as score
    from absq_core.corpus import Corpus as Corpus
    from absq_core.errors import AbsqError as AbsqError
    from absq_core.errors import InputError as InputError
    from absq_core.errors import ModelError as ModelError
    from absq_core.evaluation.sampling import Evaluation as Evaluation
    from absq_core.inference.model import load_model as load_model
    from absq_core.readers import read as read

# Imported on first use, so that reading a file does not wait for what analysing it needs.
_HOMES = {
    "AbsqError": "errors",
    "Analysis": "analysis.result",
    "Corpus": "corpus",
    "Evaluation": "evaluation.sampling",
    "InputError": "errors",
    "ModelError": "errors",
    "analyze": "analysis.pipeline",
    "load": "analysis.saved",
    "load_model": "inference.model",
    "read": "readers",
    "refile": "analysis.filing",
    "save": "analysis.saved",
    "score": "analysis.scoring",
}
__all__ = sorted([*_HOMES, "charts", "export", "insights"])


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
