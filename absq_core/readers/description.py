"""What `absq inspect` says about a corpus."""

from collections import Counter
from typing import Any

from absq_core.corpus import CONFLICT, SENTIMENTS, Corpus
from absq_core.readers.language import language_name, language_warnings, languages
from absq_core.readers.wording import listed


def describe(corpus: Corpus) -> dict[str, Any]:
    """What was understood of a file, ready for `json.dumps`.

    >>> describe(read("reviews.csv"))["text_columns"]
    """
    opinions = list(corpus.opinions())
    sentiments = Counter(opinion.sentiment for opinion in opinions)
    categories = Counter(opinion.category for opinion in opinions if opinion.category)
    dates = [] if corpus.dates is None else corpus.dates.dropna()
    ratings = [] if corpus.ratings is None else corpus.ratings.dropna()
    shares = languages([review.text for review in corpus.reviews])
    return {
        "format": corpus.format,
        "encoding": corpus.encoding,
        "reviews": len(corpus.reviews),
        "sentences": sum(passage.is_sentence for passage in corpus.passages()) or None,
        "skipped": sum(corpus.skipped.values()),
        "skipped_reasons": dict(corpus.skipped),
        "opinions": len(opinions),
        "implicit_aspects": sum(opinion.aspect is None for opinion in opinions),
        "sentiments": {
            name: sentiments[name] for name in (*SENTIMENTS, CONFLICT) if sentiments[name]
        },
        "categories": dict(sorted(categories.items())),
        "text_columns": list(corpus.columns.text),
        "unread_text_columns": list(corpus.unread),
        "id_column": corpus.columns.id,
        "date_column": corpus.columns.date,
        "date_range": [f"{end(dates):%Y-%m-%d}" for end in (min, max)] if len(dates) else None,
        "day_first": corpus.columns.day_first,
        "rating_column": corpus.columns.rating,
        "rating_range": [float(end(ratings)) for end in (min, max)] if len(ratings) else None,
        "nps": corpus.columns.nps,
        "group_columns": list(corpus.columns.groups),
        "other_columns": list(corpus.fields.columns),
        "first_text": corpus.reviews[0].text if corpus.reviews else None,
        "languages": {language_name(code): round(share, 3) for code, share in shares.items()},
        "warnings": [*corpus.warnings, *unread_note(corpus), *language_warnings(shares)],
    }


def unread_note(corpus: Corpus) -> list[str]:
    """A sentence that names the columns of prose that were not taken for the review, if any."""
    return [f"Not read, though it holds text: {listed(corpus.unread)}."] if corpus.unread else []
