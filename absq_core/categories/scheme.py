"""The categories that an analysis is filed under. Each is a lasting id with a name."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final, Literal

OTHER: Final = "OTHER"  # what fits no category
# Between the ids of merged categories, where one id must stand for them all. Nobody can type it.
JOINT: Final = "\x1f"

CategoryList = dict[str, tuple[str, ...]]  # examples by name


@dataclass(frozen=True)
class Category:
    id: str
    name: str  # several that have one name have been merged
    # What clauses are matched to: its first name, then its examples. With none, it holds what the
    # model itself filed under the code `id`.
    texts: tuple[str, ...] = ()
    origin: str = ""  # the model's category or entity whose error rates it takes; else pooled ones
    is_overall: bool = False  # it holds verdicts on the whole


@dataclass(frozen=True)
class Scheme:
    """Either the categories that the model or the file gave, or a list that replaced them."""

    kind: Literal["model", "own", "discovered"] = "model"
    categories: tuple[Category, ...] = ()
    # Of each of the categories' texts, so that matching them again needs no encoder.
    vectors: dict[str, bytes] = field(default_factory=dict, repr=False)

    @cached_property
    def by_name(self) -> dict[str, list[Category]]:
        named: dict[str, list[Category]] = {}
        for category in self.categories:
            named.setdefault(category.name, []).append(category)
        return named

    @cached_property
    def examples(self) -> CategoryList:
        """The list as a user would type it. An earlier name is one of the examples."""
        return {
            name: tuple(dict.fromkeys(text for one in own for text in one.texts if text != name))
            for name, own in self.by_name.items()
        }

    def find(self, name: str) -> str | None:
        """The list's own spelling of a name."""
        return next((own for own in self.by_name if own.casefold() == name.casefold()), None)

    def renamed(self, old: str, new: str) -> "Scheme":
        """To the name of another category, this merges the two."""
        taken = self.find(new)
        name = taken if taken and taken != old else new
        categories = (
            replace(one, name=name) if one.name == old else one for one in self.categories
        )
        return replace(self, kind="own", categories=tuple(categories))

    def without(self, name: str) -> "Scheme":
        return replace(
            self, kind="own", categories=tuple(one for one in self.categories if one.name != name)
        )

    def extended(self, more: CategoryList) -> "Scheme":
        """With further names and examples. One that it has already goes where `more` says."""
        moved = {text.casefold() for texts in more.values() for text in texts}

        def kept(texts: tuple[str, ...]) -> tuple[str, ...]:
            return (*texts[:1], *(text for text in texts[1:] if text.casefold() not in moved))

        categories = [replace(one, texts=kept(one.texts)) for one in self.categories]
        for typed, examples in more.items():
            name = self.find(typed) or typed
            places = [n for n, one in enumerate(categories) if one.name == name and one.texts]
            if places:
                first = categories[places[0]]
                texts = tuple(dict.fromkeys([*first.texts, *examples]))
                categories[places[0]] = replace(first, texts=texts)
            elif examples or name not in self.by_name:
                taken = {part for one in categories for part in one.id.split(JOINT)}
                categories.append(_new(name, examples, free_id(name, taken)))
        return replace(self, kind="own", categories=tuple(categories))


def listed_scheme(
    kind: Literal["own", "discovered"], names: CategoryList, ids: dict[str, tuple[str, ...]]
) -> Scheme:
    """A new list. A name that is among the earlier `ids` keeps its own, and so its checks.

    So does a category's first name, which is its id, unless its present name is listed too.
    """
    earlier = {name.casefold(): own for name, own in ids.items()}
    taken = {key for name in names for key in earlier.get(name.casefold(), ())}
    firsts = {key.casefold(): key for own in ids.values() for key in own}
    categories = []
    for name, examples in names.items():
        if name != OTHER or examples:
            kept = JOINT.join(earlier.get(name.casefold(), ()))
            key = kept or free_id(firsts.get(name.casefold(), name), taken)
            categories.append(_new(name, examples, key))
            taken.add(key)
    return Scheme(kind, tuple(categories))


def free_id(name: str, taken: set[str]) -> str:
    """The name itself, unless a category that was since renamed has it for an id."""
    while name in taken and name != OTHER:
        name += "'"
    return name


def _new(name: str, examples: tuple[str, ...], key: str) -> Category:
    texts = tuple(dict.fromkeys(examples if name == OTHER else (name, *examples)))
    return Category(key, name, texts, is_overall=name.casefold() in ("overall", "general"))
