"""Removes what review sites write into a review's cell, which a model would take for opinions."""

import html
import re

# Stand-ins for a box left empty, and for a review that a spreadsheet took for a formula.
_PLACEHOLDER = re.compile(
    r"No (Negative|Positive)|#(NAME|NOM|NOME|NAAM|¿NOMBRE|ИМЯ)\?|#(VALUE|ERROR)!|(?i:"
    r"(there (are|is) )?no (comments?|review|(review )?text) (available|provided)( for .* review)?"
    r"|th(e|is) (guest|user) did(n.t| not) (leave|write) a (comment|review)(, and .* rating)?"
    r"|this review (is hidden|(was|has been) (hidden|removed|deleted))( because [^.]*)?"
    r"|the media could not be loaded|\[(deleted|removed)\])\.?"
)
# Google's marks are known by their shape in any language, or by a word where line breaks were lost.
_GOOGLE = r"[(（][^()（）\n]{0,25}Google[^()（）\n]{0,25}[)）]"
_ASIDE = r"[(（][^()（）\n]{2,20}[)）]"
_SAYS_SO = r"(?=[^)]{0,25}(?i:transl|trad[uo]|übersetz|vertaal|перев|terjemah|翻[訳译]|번역))"
_TRANSLATED = re.compile(rf"^{_GOOGLE}(?=(?s:.*)\n{_ASIDE}\s)|\n{_GOOGLE}\n|{_SAYS_SO}{_GOOGLE}")
_ORIGINAL = re.compile(rf"\n{_ASIDE}\s|\s(?=[^)]{{0,10}}(?i:origin|оригин|原文|원문|asli)){_ASIDE}")
_LINE_BREAK = re.compile(r"\s?(?:</?(?:br|p) ?/?>\s*)+", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp|quot|apos|lt|gt|nbsp|#\d{2,6}|#x[\da-fA-F]{2,5});")
# A button's caption, told from the reviewer's "I want to read more" by its capitals.
_BUTTON = re.compile(
    r"(?:(?<![A-Z] )READ MORE|(?:Read|Show|See) (?:[Mm]ore|[Ll]ess)|Mehr (?:lesen|anzeigen)"
    r"|Weiterlesen|Lire la suite|(?:Voir|Afficher) plus|(?:Leer|Ver) más|Leggi (?:tutto|di più)"
    r"|(?:Ler|Leia) mais|Lees meer|Читать (?:далее|полностью)|もっと見る|続きを読む|더보기"
    r"|(?:(?<=…)|(?<=\.\.\.)) ?(?:More|Mehr|Plus|Más|Altro|Mais|Meer|Ещё|(?i:read more)))$"
)
_LONGEST_BUTTON = 20


def customers_words(cell: str) -> str:
    """A review without its page's markup and buttons, and once where Google translated it."""
    if len(cell) < 100 and _PLACEHOLDER.fullmatch(cell):
        return ""
    if "<" in cell:
        cell = _LINE_BREAK.sub("\n", cell).strip()
    if "&" in cell:
        cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell).strip()
    if button := _BUTTON.search(cell, len(cell) - _LONGEST_BUTTON):
        cell = cell[: button.start()].rstrip()
    if "Google" in cell and (mark := _TRANSLATED.search(cell)):
        # The original stands on either side.
        return _ORIGINAL.split(cell[mark.end() :])[0].strip() or cell[: mark.start()].strip()
    return cell
