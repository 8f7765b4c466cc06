"""XML in the SemEval 2014 to 2016 schemas, and in OATS's spelling of them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from lxml import etree

from absq_core.corpus import Corpus, Opinion, Passage, Span
from absq_core.errors import InputError
from absq_core.readers import limits
from absq_core.readers.input_file import InputFile
from absq_core.readers.labels import Labeller, category_code, whole_number
from absq_core.readers.table import plain_text
from absq_core.readers.wording import counted

Element: TypeAlias = etree._Element

# The text is decoded already, and an editor that changes the encoding leaves this line as it was.
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")
# A review can start with "<3", so one character is not enough to go by.
_OPENING = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(reviews?|sentences?)[\s>])", re.IGNORECASE)
_LABELS = ("opinion", "aspectcategory", "aspectterm")


def is_xml(source: InputFile) -> bool:
    is_named = source.suffix == ".xml" and source.text.lstrip().startswith("<")
    return is_named or bool(_OPENING.match(source.text))


def read_xml(source: InputFile) -> Corpus:
    root = _parse(source)
    tags = Counter(node.tag for node in root.iter(etree.Element))
    if not tags["text"] or not (tags["review"] or tags["sentence"]):
        raise InputError(
            f"{source.name} is XML, but its <{root.tag}> holds no <sentence> with a <text>, as "
            "SemEval and OATS files do. Export the reviews as CSV, xlsx or JSON instead."
        )
    oats = root.find(".//sentence[@sid]") is not None
    # SemEval-2014 does not link its terms to its categories, so only one of them can be counted.
    label = next((tag for tag in _LABELS if tags[tag]), None)
    in_sentences = root.find(f".//sentence//{label}") is not None
    labeller = Labeller(source.name)

    def passages(node: Element) -> list[Passage]:
        if label and not in_sentences:
            text = _text(node.iter("text"))
            return [Passage(text, _opinions(node, label, text, labeller))]
        # OATS leaves whole reviews unlabelled, which is not to say that they hold no opinion.
        own = None if oats and node.find(".//opinion") is None else label
        return [_sentence(one, own, labeller) for one in list(node.iter("sentence")) or [node]]

    records = [
        ((node.get("rid") or node.get("id") or "").strip(), passages(node))
        for node in root.iter("review" if tags["review"] else "sentence")
    ]
    format_name = "oats" if oats else "semeval-2016" if tags["review"] else "semeval-2014"
    corpus = labeller.corpus(format_name, records)
    warnings = list(corpus.warnings)
    unused = sum(tags[tag] for tag in _LABELS) - len(list(corpus.opinions()))
    if label == "aspectcategory" and tags["aspectterm"]:
        unused -= tags["aspectterm"]
        warnings.append(
            f"The file lists {counted(tags['aspectterm'], 'aspect term')} apart from its "
            "categories, with no link between them. The categories were used."
        )
    if unused:
        warnings.append(
            f"{counted(unused, 'opinion')} belonged to no sentence with text and went unused."
        )
    return replace(corpus, warnings=tuple(warnings))


def _parse(source: InputFile) -> Element:
    """The document, with its tags and attributes in lower case and out of any namespace."""
    if "<!ENTITY" in source.text:
        raise InputError(
            f"{source.name} declares XML entities, which absq never expands. "
            "Remove the <!DOCTYPE> section and write the text out in full."
        )
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True
    )
    try:
        root = etree.fromstring(_DECLARATION.sub("", source.text, count=1).encode(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise limits.too_deep(source.name) from None
        raise InputError(
            f"{source.name} is not well-formed XML: {' '.join(error.msg.split())}. "
            "Mend that line, or export the file again if it was cut off."
        ) from None
    if root.xpath("/*" * (limits.MAX_NESTING + 1)):
        raise limits.too_deep(source.name)
    for node in root.iter(etree.Element):
        node.tag = etree.QName(node).localname.lower()
        for name, value in node.items():
            if not name.islower() and "{" not in name:
                node.set(name.lower(), value)
    return root


def _sentence(node: Element, label: str | None, labeller: Labeller) -> Passage:
    text = _text(node.findall("text"))
    opinions = _opinions(node, label, text, labeller) if label else None
    if not opinions and node.get("outofscope", "").strip().lower() == "true":
        opinions = None
    return Passage(text, opinions, is_sentence=node.tag == "sentence")


def _text(nodes: Iterable[Element]) -> str:
    return plain_text(" ".join("".join(node.itertext()) for node in nodes))


def _opinions(parent: Element, label: str, text: str, labeller: Labeller) -> tuple[Opinion, ...]:
    opinions: list[Opinion] = []

    def span(node: Element, words: str | None, prefixes: tuple[str, ...]) -> Span | None:
        start, end = (
            whole_number(next(filter(None, (node.get(prefix + side) for prefix in prefixes)), None))
            for side in ("from", "to")
        )
        taken = [opinion.aspect for opinion in opinions if opinion.aspect]
        return labeller.span(text, plain_text(words or ""), start, end, taken=taken)

    for node in parent.iter(label):
        opinions.append(
            Opinion(
                category=category_code(node.get("category")),
                aspect=span(node, node.get("target") or node.get("term"), ("", "target_")),
                phrase=span(node, node.get("opinion_phrase"), ("opinion_phrase_",)),
                sentiment=labeller.sentiment(node.get("polarity"), f"line {node.sourceline}"),
            )
        )
    return tuple(opinions)
