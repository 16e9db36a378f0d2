"""The words that tell what a column holds. Each table is read when a column first needs it."""

from functools import cache

from qkb.folding import key_of, latin_key
from qkb.layers import Layers
from qkb.placeholders import read_placeholders
from qkb.reference_tables import word_count, word_counts, word_set


def _keys(text: str) -> frozenset[str]:
    return frozenset(map(key_of, text.split()))


GENDERS = _keys(
    """m f w v h k x u d male female man woman men women other unknown diverse divers nonbinary männlich
    weiblich mann frau vrouw homme femme masculin féminin hombre mujer masculino femenino feminino
    maschio femmina kvinna kvinde mies nainen kobieta mężczyzna м ж 男 女"""
)
TITLES = _keys(
    "mr mrs ms miss mx dr prof rev sir herr frau m mme mlle monsieur madame sra srta sig sig.ra dhr mevr pan pani"
)
FLAGS = _keys("true false yes no ja nein oui non wahr falsch vrai faux")
NAME_SUFFIXES = _keys("jr sr jnr snr junior senior ii iii iv")
UNIT_WORDS = _keys("apt apartment unit suite ste flat floor fl room bldg building box piso etage wohnung bis app")
NAME_PARTICLES = _keys("van von der den de del della di da dos das du la le el al bin ter ten y e")
LINKING_WORDS = _keys("the of and for with at und et")
_PER_BILLION_TO_BE_A_WORD = 3000


@cache
def _layers(locale: str) -> Layers:
    return Layers.of_locale(locale)


@cache
def listed(locale: str, table: str, classes: str = "") -> frozenset[str]:
    """Every spelling in one of the knowledge base's word tables, or in some of its classes."""
    return frozenset(
        key_of(word)
        for standard, kind, spellings, _ in _layers(locale).rows(f"words/{table}.csv", 4)
        if not classes or kind in classes
        for word in (standard, *spellings.split())
    )


@cache
def placeholders() -> list[str]:
    return ["", "null", "nan", "\\n", *sorted(read_placeholders(_layers("neutral")))]


@cache
def states() -> frozenset[str]:
    return frozenset().union(*(listed(locale, "states") for locale in ("en_US", "en_CA", "en_GB", "neutral")))


@cache
def countries() -> frozenset[str]:
    rows = _layers("neutral").rows("reference/countries.csv", 4)
    names = (key for code, long_code, _, keys in rows for key in (code, long_code, *keys.split()))
    return frozenset(names) | listed("neutral", "countries")


@cache
def cities() -> frozenset[str]:
    """The world's large cities and British towns. Smaller places are told by their postal codes."""
    tables = (_layers(locale).rows("reference/cities.csv", 2) for locale in ("neutral", "en_GB"))
    return frozenset(key for rows in tables for key, _ in rows)


@cache
def _street_words() -> tuple[frozenset[str], tuple[str, ...]]:
    endings = listed("neutral", "street_endings") | _keys(
        "ring steig pfad dijk singel dreef baan steeg pad hof boulevard tie vei gate torget"
    )
    return listed("neutral", "street_types") | _keys("c av r pl al box postfach postbus"), tuple(endings)


def street_word_position(words: list[str]) -> int | None:
    types, endings = _street_words()
    return next((n for n, word in enumerate(words) if word in types or word.endswith(endings)), None)


def has_firm_word(words: list[str]) -> bool:
    signs, forms = listed("neutral", "organization_signs", "O"), listed("neutral", "legal_forms")
    # The last words are also tried together, since folding splits S.A. and B.V.
    ends = ("".join(words[-n:]) for n in (1, 2, 3, 4) if len(words) > n)
    begins = words[0] in listed("neutral", "legal_forms", "L")
    return begins or not signs.isdisjoint(words) or any(end in forms for end in ends)


def is_job_title(words: list[str]) -> bool:
    return words[-1] in listed("neutral", "business_title", "R")


def common_name_kind(word: str) -> str | None:
    """`given` or `family`, by the small tables that matching reads anyway."""
    given, family = word_counts("given_names", 1, 3).get(word, 0), word_counts("family_names").get(word, 0)
    return None if max(given, family) < 3 else "given" if given > family else "family"


def name_kind(word: str) -> str | None:
    """`given` or `family`, in any country."""
    word = latin_key(word)
    lists = word_count("world_given_names", word)
    given = max(word_counts("given_names", 1, 3).get(word, 0), 0.2 * 1.26**lists if lists > 1 else 0)
    family: float = word_counts("family_names").get(word, 0)
    if not family and (word in word_set("rare_family_names") or word in word_set("spanish_family_names")):
        family = 1.5
    if max(given, family) < 10 and word_counts("english_words").get(word, 0) > _PER_BILLION_TO_BE_A_WORD:
        return None
    return "given" if given > family else "family" if family else None
