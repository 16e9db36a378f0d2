"""Finds node types by what users call them, and knows which are likely to come next."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from dfarchitect.node.base import Category
from dfarchitect.node.ports import TableKind
from dfarchitect.node.registry import node_types

_READING, _WRITING = "read open load import source file", "write save export file"
_MATCHING = "dedupe dedup deduplicate de-duplicate duplicates fuzzy link linkage entity resolution merge"
_OTHER_WORDS = {
    "text_input": f"csv tsv txt comma delimited {_READING}",
    "excel_input": f"xlsx xls ods spreadsheet workbook sheet {_READING}",
    "database_input": "sql query postgresql mysql sqlite server odbc read load import",
    "fixed_width_input": f"mainframe flat {_READING}",
    "json_lines_input": f"jsonl ndjson {_READING}",
    "parquet_input": _READING,
    "sas_input": f"sas7bdat xpt {_READING}",
    "table_input": "type manual constant",
    "service_input": "api http rest web real-time",
    "text_output": f"csv tsv txt comma delimited {_WRITING}",
    "excel_output": f"xlsx spreadsheet workbook sheet {_WRITING}",
    "database_output": "sql postgresql mysql sqlite server odbc insert update upsert write save export",
    "fixed_width_output": f"mainframe flat {_WRITING}",
    "json_lines_output": f"jsonl ndjson {_WRITING}",
    "parquet_output": _WRITING,
    "service_output": "api http rest web real-time",
    "report": "html dashboard chart print",
    "probabilistic_match": f"{_MATCHING} remove similar household",
    "matching_policy": f"{_MATCHING} rules",
    "cluster": "dedupe duplicates group household",
    "match_codes": "dedupe duplicates fuzzy phonetic soundex key",
    "surviving_record": "merge golden master best survivorship consolidate combine duplicates",
    "find_on_file": "fuzzy lookup existing suppress suppression screen",
    "match_quality": "precision recall accuracy evaluate",
    "distinct": "dedupe dedup deduplicate unique remove exact duplicates",
    "join": "merge combine vlookup link",
    "lookup": "vlookup xlookup merge enrich map translate",
    "union": "append merge combine stack concatenate rows",
    "concatenate": "merge combine columns",
    "aggregate": "group by sum count total average summarize summarise pivot",
    "filter": "where keep remove delete exclude rows",
    "conditional_split": "if branch route switch",
    "expression": "formula calculate compute derive new column",
    "select": "drop remove delete keep rename reorder columns",
    "convert_type": "cast number date",
    "scan_and_replace": "find regex trim strip substitute",
    "sequence": "row number id counter index",
    "sort": "order rank",
    "split": "text to columns separate delimiter",
    "sample": "random subset",
    "embedded_job": "subjob sub-job component metanode macro reuse",
    "column_profile": "explore overview summary quality nulls blanks",
    "basic_statistics": "summary mean average minimum maximum nulls blanks",
    "frequency_distribution": "count values histogram",
    "character_investigation": "pattern mask format",
    "compare_tables": "diff difference reconcile",
    "key_check": "primary unique duplicates",
    "join_analysis": "foreign key orphans overlap venn",
    "standardize": "standardise normalize normalise clean tidy format phone email date address name",
    "parse": "split first last name address",
    "cleanse": "clean correct fix validate spelling",
    "change_case": "uppercase lowercase capitalize capitalise title",
    "apply_scheme": "map recode synonyms",
    "gender_analysis": "sex salutation",
    "verify_address": "validate postal postcode zip mailing",
    "verify_phone": "validate telephone mobile",
    "geocode": "map coordinates location",
    "zip_lookup": "postcode postal",
    "business_rules": "validate check test",
    "compliance": "validate check test required",
    "monitor": "alert email threshold trend",
}
_SOURCES = ("text_input", "excel_input", "database_input", "parquet_input", "table_input")
_OUTPUTS = ("excel_output", "text_output")
_AFTER_ROWS = ("standardize", "probabilistic_match", "filter", "select", *_OUTPUTS, "column_profile")
_AFTER_TYPE = {
    "match_codes": ("cluster",),
    "parse": ("standardize", "gender_analysis", "match_codes"),
    "standardize": ("probabilistic_match", "match_codes", "verify_address"),
    "verify_address": ("geocode",),
    "create_scheme": ("text_output", "dynamic_scheme"),
    "surviving_record": (*_OUTPUTS, "database_output", "select"),
    "select": _OUTPUTS,
    "sort": _OUTPUTS,
}
_AFTER_KIND: dict[TableKind, tuple[str, ...]] = {
    "rows": _AFTER_ROWS,
    "points": (*_OUTPUTS, "filter"),
    "clusters": ("surviving_record", *_OUTPUTS, "match_quality", "sort"),
    "rejects": ("text_output", "excel_output"),
}
_BEFORE_TYPE = {
    "cluster": ("match_codes",),
    "surviving_record": ("probabilistic_match", "matching_policy", "cluster"),
    "match_quality": ("probabilistic_match", "matching_policy", "cluster"),
    "report": ("column_profile", "basic_statistics", "frequency_distribution", "business_rules"),
}


def likely_first() -> list[str]:
    return _installed(_SOURCES)


def likely_after(type_name: str, kind: TableKind) -> list[str]:
    """For an output of that kind on a node of that type."""
    node_class = node_types().get(type_name)
    is_source = node_class is not None and node_class.category == Category.DATA_INPUTS
    own = ("column_profile", "parse") if is_source else _AFTER_TYPE.get(type_name, ())
    return _installed([*(() if kind == "rejects" else own), *_AFTER_KIND.get(kind, ("report", *_OUTPUTS))])


def likely_before(type_name: str) -> list[str]:
    return _installed(_BEFORE_TYPE.get(type_name, _SOURCES))


def search(text: str, among: Iterable[str], likely: Sequence[str] = ()) -> list[str]:
    """The node types that have every word, best first: by title, then by users' words, then by summary."""
    words = _words(text).split()
    usual = {name: turn for turn, name in enumerate(dict.fromkeys([*likely, *(_OTHER_WORDS if words else ())]))}
    ranked: list[tuple[bool, int, bool, int, int, str]] = []
    for type_name in among:
        title, others, rest = _vocabulary(type_name)
        if all(word in f"{title}{others}{rest}" for word in words):
            fits = [0 if f" {word}" in title else 1 if f" {word}" in others else 2 for word in words]
            is_title = title.split() == words
            leads = bool(words) and title.startswith(f" {words[0]}")
            ranked.append(
                (not is_title, sum(fits), not leads, usual.get(type_name, len(usual)), len(ranked), type_name)
            )
    return [found[-1] for found in sorted(ranked)]


@cache
def _vocabulary(type_name: str) -> tuple[str, str, str]:
    node_class = node_types()[type_name]
    rest = f"{type_name} {node_class.category} {node_class.summary()}"
    return f" {_words(node_class.title)}", f" {_words(_OTHER_WORDS.get(type_name, ''))}", f" {_words(rest)}"


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold().replace("-", "")))


def _installed(type_names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(type_names) if name in node_types()]
