"""SQL for how alike two texts or numbers are, and for days from dates that are held as numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass


def one_edit(one: str, other: str, shortest: int = 3) -> str:
    """Whether one typing error tells two texts apart. The cheap tests spare most pairs the dear one."""
    # DuckDB now and then runs hamming on texts of unequal length, although the CASE rules them out.
    return f"""CASE WHEN least(length({one}), length({other})) < {shortest} THEN false
                    WHEN strlen({one}) = strlen({other}) THEN CASE try(hamming({one}, {other}))
                        WHEN 1 THEN true WHEN 2 THEN damerau_levenshtein({one}, {other}) = 1 ELSE false END
                    WHEN abs(length({one}) - length({other})) = 1 THEN levenshtein({one}, {other}) = 1
                    ELSE false END"""


def mistyped_number(one: str, other: str) -> str:
    """Whether two whole numbers differ by one wrong digit or two swapped ones."""
    figures = f"rtrim(abs({one} - {other})::VARCHAR, '0')"
    return f"CASE WHEN length({figures}) <= 2 THEN {one_edit(f'{one}::VARCHAR', f'{other}::VARCHAR')} ELSE false END"


def edit_similarity(one: str, other: str) -> str:
    """DuckDB counts edits in bytes, so the letters of other scripts are first given one byte each."""
    letters = f"array_to_string(list_sort(list_distinct(string_split({one} || {other}, ''))), '')"
    single_bytes = "array_to_string(list_transform(range(1, 128), lambda n: chr(n::INTEGER)), '')"
    narrow = ", ".join(f"translate({text}, {letters}, {single_bytes})" for text in (one, other))
    return f"""CASE WHEN {one} = {other} THEN 1
                    WHEN strlen({one} || {other}) > length({one} || {other}) AND length({letters}) < 128
                    THEN 1 - damerau_levenshtein({narrow}) / greatest(length({one}), length({other}))
                    ELSE 1 - damerau_levenshtein({one}, {other}) / greatest(strlen({one}), strlen({other})) END"""


def folded(text: str) -> str:
    """Upper-case letters and digits of any script, without accents; NULL if none is left."""
    return rf"nullif(regexp_replace(upper(strip_accents({text})), '[^\pL\pM\pN]+', '', 'g'), '')"


def as_date(number: str) -> str:
    """Of the number yyyymmdd; NULL if there is no such day."""
    return f"try(make_date({number} // 10000, {number} // 100 % 100, {number} % 100))"
