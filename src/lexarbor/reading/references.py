"""Text that stands where a definition should: a placeholder, or a pointer to another entry."""

import re

_PLACEHOLDER = re.compile(
    r"""[\s\[(<【（*_-]*(?:
        (?:t\.?b\.?[acd]|to[ -]?do|fixme)\b(?:[\])]|\s*[:–-]).*
      | t\.?b\.?[acd] | to[ -]?do | fixme | n/a | n\.a | na | nan | null | x{2,} | \?+ | \#[a-z/0]+[!?]?
      | (?:same\ as|see|as)\ (?:above|below|previous) | ditto | ibid | idem | placeholder | lorem\ ipsum.*
      | (?:no|add|insert|missing|needs?)\ (?:a\ )?(?:definition|description)(?:\ (?:yet|here|available))?
      | (?:definition|description)\ (?:needed|missing|pending|required|to\ come|goes\ here|not\ available)
      | to\ be\ (?:defined|determined|added|done|written|completed|confirmed|filled\ in)
      | 待定 | 待[补補]充? | 待完善 | 待查 | 同上 | [暂暫][无無缺](?:[释釋定][义義]|解释)? | 未定[义義]
      | (?:por|a|à|da)\ (?:definir|définir|definire|compléter) | folgt | sin\ definición | нет\ данных
    )[\s\])>】）*_.。!-]*
    | \s*(?:none|[无無略]|[\W_]*)\s*  # with a full stop, the first of these are some dictionary's definitions
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)

_POINTER = re.compile(
    r"""(?:
        (?:see(?:\ also|\ under)?|cf\.|same\ as|synonym\ (?:of|for)|another\ (?:name|term|word)\ for|short\ for
          |(?:an?\ )?(?:abbreviation|acronym)\ (?:of|for)|(?:the\ )?plural\ of
          |(?:alternative|variant)\ (?:form|spelling)\ of|véase|ver\ también|voir|siehe|veja|vedi|zie|см\.|див\.):?\ +
      | (?:→|=>?|->)\ *
    )["“'‘«]?(?P<latin>[^\W_][^,;:."“”‘’«»]{0,60}?)["”'’»]?
    | (?:[参參]?[见見]|[参參]看|同)(?:\d+[页頁])?[“"「〖【〔](?P<quoted>[^”"」〗】〕]{1,20})[”"」〗】〕][条條]?
    | (?:[参參][见見]|[见見](?![面习習证證识識解效怪谅諒笑闻聞到了不得过過于於多义義]))[：:\ ]?(?P<bare>[一-鿿]{2,8})
    """,
    re.IGNORECASE | re.VERBOSE,
)
# "see through" and "see clearly" define verbs.
_NOT_A_TERM = re.compile(
    r"(?:a|an|the|and|or|as|to|through|off|out|in|into|with|for|from|that|if|whether|what|how|again|some\w+|one\w*)\b.*"
    r"|\w+(?:[ae]r|ab|ct|nt|ful|al|ous|ive|ick|ief)ly\b.*"
)
MOST_WORDS = 5


def is_placeholder(text: str) -> bool:
    return _PLACEHOLDER.fullmatch(text) is not None


def referent(definition: str) -> str:
    """X, if the whole definition is "See X" or the like."""
    if not (match := _POINTER.fullmatch(definition.rstrip(" .。"))):
        return ""
    term = match["latin"] or match["quoted"] or match["bare"]
    return "" if len(term.split()) > MOST_WORDS or _NOT_A_TERM.fullmatch(term) else term
