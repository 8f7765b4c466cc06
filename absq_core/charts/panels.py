"""Small multiples, laid out in pixels so that a panel keeps its height however many there are."""

from math import ceil

from absq_core.charts.style import GREY, Spec

_GUTTER = 0.04  # between two columns, as a share of the width


class Panels:
    def __init__(self, count: int, *, columns: int, height: int, gap: int = 60) -> None:
        self.columns = min(columns, count)
        self.height = ceil(count / self.columns) * (height + gap) - gap
        self.layout: Spec = {"annotations": []}
        self._count, self._step, self._tall = count, height + gap, height
        self._added = 0

    def add(self, title: str, x: Spec, y: Spec) -> Spec:
        """The next panel, as the axes for its traces. Only the outer panels label their axes."""
        row, column = divmod(self._added, self.columns)
        self._added += 1
        number = str(self._added) if self._added > 1 else ""
        width = (1 + _GUTTER) / self.columns
        left, top = column * width, 1 - row * self._step / self.height
        if self._added + self.columns <= self._count:
            x = x | {"title": None}
        if column:
            y = y | {"title": None, "showticklabels": False}
        self.layout[f"xaxis{number}"] = x | {
            "domain": [left, min(left + width - _GUTTER, 1)],
            "anchor": f"y{number}",
        }
        self.layout[f"yaxis{number}"] = y | {
            "domain": [max(top - self._tall / self.height, 0), top],
            "anchor": f"x{number}",
        }
        self.layout["annotations"].append(
            {"text": title, "xref": "paper", "x": left, "xanchor": "left"}
            | {"yref": "paper", "y": top, "yanchor": "bottom"}
        )
        return {"xaxis": f"x{number}", "yaxis": f"y{number}"}


def row_axis(labels: list[str]) -> Spec:
    """Rows by number, from the top. Plotly would merge equal labels and read "2024" as a number."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
        "ticklabelstandoff": 6,
    }


def share_axis(title: str | None = None, *, margin: float = 0.0, step: float = 0.25) -> Spec:
    return {
        "range": [-margin, 1 + margin],
        "tickformat": ".0%",
        "dtick": step,
        "tickangle": 0,
        "tickfont": {"size": 12},
        "title": title,
    }


def diagonal(axes: Spec) -> Spec:
    line = {"color": GREY, "width": 1, "dash": "dash"}
    ends = {"x0": 0, "y0": 0, "x1": 1, "y1": 1}
    return {"type": "line", "xref": axes["xaxis"], "yref": axes["yaxis"], "line": line} | ends
