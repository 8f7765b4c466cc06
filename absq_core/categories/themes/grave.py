"""Rare and grave things, of which a single report matters."""

import numpy as np
import pandas as pd

from absq_core.categories.themes.fitted import fitted
from absq_core.categories.vectors import products

# A clause needs one of these words, and a meaning to match: "sick of waiting" has only the word.
KINDS = {
    "Illness": (
        r"sick|ill\b|illness|poison|vomit|threw up|throw(?:ing)? up|puk(?:e|ing)"
        r"|diarrh|nause|allergic|rash\b|hives|stomach|loose motion|infection|fever"
        r"|hospital\b|krank|vergift|erbroch|durchfall|malade|intoxi|vomi|enferm|diarre"
        r"|doente|ziek|отрав|食中毒|食物中毒|keracunan|ngộ độc"
    ),
    "Injury or danger": (
        r"(?:i|we|he|she|wife|husband|son|daughter|child|mother|father) (?:fell|slipped|tripped)|"
        r"injur|hurt|stitches|bleed|bruis|burn(?:ed|t) m|chok"
        r"|caught fire|on fire|smoking|explod|sparks|electric shock|cut my|bitten"
        r"|glass in|verletz|gestürzt|bless[ée]|herid|lesi[oó]n|ferid|gewond|травм|怪我"
        r"|受伤|terluka|bị thương"
    ),
    "Theft or fraud": (
        r"stole|steal|theft|thie[fv]|robbed|fraud|scammed|broken into|hacked"
        r"|unauthori[sz]ed|gestohlen|diebstahl|geklaut|betrug|volé|arnaque|rob(?:ar|ad"
        r"|o\b)|estaf|roub|rubat|truff|gestolen|украл|мошен|盗|被偷|dicuri|penipu|lừa đảo"
    ),
    "Discrimination or harassment": (
        r"racis|racial|sexis|discrimin|homophob|transphob|harass|assault|groped|slur"
        r"|threaten|because (?:i|we)(?: am|'m| are|'re)|rassis|diskrimin|belästig"
        r"|harcel|acos[oa]|razzis|дискримин|差別|歧视"
    ),
}
_SUPPOSED = r"\b(?:if|unless|as long as|will|would|could|might|may)\b"


def grave_kinds(clauses: pd.DataFrame) -> pd.Series:
    """The kind that each clause reports, or nothing."""
    kinds, texts = pd.Series("", clauses.index, dtype=str), clauses["text"].str.lower()
    is_report = (clauses["upset"] > 0.4) & ~texts.str.contains(_SUPPOSED)
    for kind, (*weights, constant) in fitted().grave.items():
        cued = clauses[is_report & texts.str.contains(f"(?:^|[^a-z])(?:{KINDS[kind]})")]
        margins = products(cued["vector"], np.array([weights], np.float32))[:, 0] + constant
        kinds[cued.index[margins > 0]] = kind
    return kinds
