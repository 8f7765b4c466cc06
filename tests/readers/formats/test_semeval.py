import pytest

from absq_core.corpus import Opinion, Passage, Span
from absq_core.errors import InputError
from absq_core.readers import read

SENTENCES = """<?xml version="1.0" encoding="UTF-8"?>
<Reviews><Review rid="r1"><sentences>
<sentence><text>Café &amp; soup: good.</text><Opinions>
<Opinion target="soup" category="food#quality " polarity="Positive" from="7" to="11"/>
<Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="" from="0" to="0"/>
</Opinions></sentence>
<sentence><text>We came at six.</text></sentence>
<sentence OutOfScope="TRUE"><text>Next door is better.</text></sentence>
</sentences></Review></Reviews>"""


def passages(content):
    return list(read(content.encode()).passages())


@pytest.mark.parametrize(
    "saved",
    [
        *(SENTENCES.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("\n" + SENTENCES).replace("\n", "\r\n").encode(),
        SENTENCES.replace("<Reviews>", '<Reviews xmlns="urn:reviews">').encode(),
        SENTENCES.replace("Opinion", "opinion").replace("target", "Target").encode(),
        SENTENCES.replace("<Reviews>", '<!DOCTYPE Reviews SYSTEM "gone.dtd"><Reviews>').encode(),
    ],
    ids=lambda saved: "",
)
def test_sentence_level(saved):
    (review,) = read(saved).reviews
    opinions = Opinion("FOOD#QUALITY", Span(7, 11), None, "positive"), Opinion("RESTAURANT#GENERAL")
    assert review.id == "r1"
    assert review.passages == (
        Passage("Café & soup: good.", opinions, is_sentence=True),
        Passage("We came at six.", (), is_sentence=True),
        Passage("Next door is better.", None, is_sentence=True),
    )


def test_review_level():
    content = """<Reviews><Review><sentences><sentence><text>Hot.</text></sentence>
    <sentence><text>Then cold.</text></sentence></sentences>
    <Opinions><Opinion category="FOOD#QUALITY" polarity="conflict"/></Opinions>
    </Review></Reviews>"""
    opinion = Opinion("FOOD#QUALITY", sentiment="conflict")
    assert passages(content) == [Passage("Hot. Then cold.", (opinion,))]


def test_2014_uses_categories_else_terms_else_nothing():
    term = '<aspectTerm term="soup" polarity="positive" from="5" to="9"/>'
    category = '<aspectCategory category="food" polarity="positive"/>'
    found = [
        passages(f"<sentences><sentence><text>Good soup</text>{labels}</sentence></sentences>")[0]
        for labels in (term + category, term, "")
    ]
    assert [passage.opinions for passage in found] == [
        (Opinion("FOOD", None, None, "positive"),),
        (Opinion(None, Span(5, 9), None, "positive"),),
        None,
    ]


def test_oats_inclusive_ends_and_unlabelled_reviews():
    corpus = read(b"""<Reviews><Review rid="1"><sentence sid="1: 0"><text>Bad bed , good bed</text>
    <Opinion category="ROOMS#COMFORT" polarity="Positive" target="bed" target_from="15"
     target_to="17" opinion_phrase="good" opinion_phrase_from="10" opinion_phrase_to="13"/>
    </sentence></Review><Review rid="2"><sentence sid="2: 0"><text>Nice .</text><Opinions/>
    </sentence></Review></Reviews>""")
    assert [passage.opinions for passage in corpus.passages()] == [
        (Opinion("ROOMS#COMFORT", Span(15, 18), Span(10, 14), "positive"),),
        None,
    ]
    assert (corpus.format, corpus.warnings) == ("oats", ())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SENTENCES[:200], "not well-formed XML.*line 4"),
        (SENTENCES.replace("Positive", "superb"), 'line 4: "superb" is not a sentiment'),
        ('<?xml version="1.0"?><catalog><book/></catalog>', "<catalog> holds no <sentence>"),
        ('<!DOCTYPE a [<!ENTITY e "text">]><sentence><text>&e;</text></sentence>', "entities"),
        ("<Reviews>" * 60 + "</Reviews>" * 60, "nested more than 50"),
        ("<Reviews>" * 5000, "nested more than 50"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals(content, message):
    with pytest.raises(InputError, match=message):
        passages(content)
