"""XML in the SemEval 2014 to 2016 schemas, and in OATS's spelling of them."""

from lxml import etree

from absq_core.corpus import Corpus, Opinion, Passage, Review, Span
from absq_core.readers.labels import Labeller, category_code
from absq_core.readers.source import Source


def read_xml(source: Source) -> Corpus:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    root = etree.fromstring(source.data, parser)
    labeller = Labeller(source.name)
    oats = root.find(".//sentence[@sid]") is not None

    def span(text: str, node: etree._Element, *names: str) -> Span | None:
        words, start, end = (node.get(name) for name in names)
        return labeller.span(text, words, int(start) if start else None, int(end) if end else None)

    reviews = []
    for review in root.iter("Review"):
        passages = []
        unlabelled = oats and review.find(".//Opinion") is None
        for sentence in review.iter("sentence"):
            text = sentence.findtext("text") or ""
            offsets = ("target_from", "target_to") if oats else ("from", "to")
            phrase = ("opinion_phrase", "opinion_phrase_from", "opinion_phrase_to")
            opinions = tuple(
                Opinion(
                    category_code(node.get("category")),
                    span(text, node, "target", *offsets),
                    span(text, node, *phrase),
                    labeller.sentiment(node.get("polarity"), f"line {node.sourceline}"),
                )
                for node in sentence.iter("Opinion")
            )
            unknown = unlabelled or (sentence.get("OutOfScope") and not opinions)
            passages.append(Passage(text, None if unknown else opinions, is_sentence=True))
        reviews.append(Review(review.get("rid"), tuple(passages)))
    format_name = "oats" if oats else "semeval-2016"
    return Corpus(source.name, format_name, tuple(reviews), warnings=labeller.warnings())
