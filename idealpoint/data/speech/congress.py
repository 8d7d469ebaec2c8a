"""Facts about the United States Congress."""

from datetime import date

DEMOCRAT, REPUBLICAN, INDEPENDENT = "Democrat", "Republican", "Independent"
CHAMBERS = {"s": "Senate", "senate": "Senate", "h": "House", "house": "House"}
STATES = dict(
    entry.split("=")
    for entry in """
    alabama=AL alaska=AK arizona=AZ arkansas=AR california=CA colorado=CO connecticut=CT
    delaware=DE florida=FL georgia=GA hawaii=HI idaho=ID illinois=IL indiana=IN iowa=IA kansas=KS
    kentucky=KY louisiana=LA maine=ME maryland=MD massachusetts=MA michigan=MI minnesota=MN
    mississippi=MS missouri=MO montana=MT nebraska=NE nevada=NV newhampshire=NH newjersey=NJ
    newmexico=NM newyork=NY northcarolina=NC northdakota=ND ohio=OH oklahoma=OK oregon=OR
    pennsylvania=PA rhodeisland=RI southcarolina=SC southdakota=SD tennessee=TN texas=TX utah=UT
    vermont=VT virginia=VA washington=WA westvirginia=WV wisconsin=WI wyoming=WY
    """.split()  # noqa: SIM905
)

_MAJORITIES_KNOWN = range(73, 120)
# The 107th Senate changed hands; Democrats led it for most of its term.
_REPUBLICAN_MAJORITIES = {
    "Senate": {80, 83, 97, 98, 99, 104, 105, 106, 108, 109, 114, 115, 116, 119},
    "House": {80, 83, 104, 105, 106, 107, 108, 109, 112, 113, 114, 115, 118, 119},
}


def congress_on(day: date) -> int:
    """The Congress that sat on a day. Each has begun on 3 January since 1935, before on 4 March.

    Examples
    --------
    >>> congress_on(date(2001, 1, 2)), congress_on(date(2001, 1, 3))
    (106, 107)
    """
    opening = (1, 3) if day.year >= 1935 else (3, 4)
    return (day.year - ((day.month, day.day) < opening) - 1787) // 2


def changed_hands(chamber: str, congress: str) -> bool:
    """Whether each party led the chamber for months of the Congress."""
    return (chamber, congress) == ("Senate", "107")


def majority_party(chamber: str, congress: str) -> str | None:
    """The party that led a chamber, or None outside the 73rd to 119th Congresses."""
    known = congress.isdecimal() and int(congress) in _MAJORITIES_KNOWN
    if not known or chamber not in _REPUBLICAN_MAJORITIES:
        return None
    return REPUBLICAN if int(congress) in _REPUBLICAN_MAJORITIES[chamber] else DEMOCRAT
