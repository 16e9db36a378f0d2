"""Parses an expression with DuckDB's parser into a small tree, refusing all that is not on a short list.

The SQL that runs is written from this tree, so nothing that a user types is ever run as it stands.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from dfarchitect.engine.sql import literal
from dfarchitect.expressions.dialect import SUBJECT, PlainSql
from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.tokens import KEYWORDS, Token

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LONGEST_CHAIN = 100
_TOO_DEEP = f"At most {LONGEST_CHAIN} operations can build on one another. Work out a part as a column first."
_FORMS = {
    "COMPARE_EQUAL": "=",
    "COMPARE_NOTEQUAL": "<>",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
    "COMPARE_DISTINCT_FROM": "IS DISTINCT FROM",
    "COMPARE_NOT_DISTINCT_FROM": "IS NOT DISTINCT FROM",
    "COMPARE_BETWEEN": "BETWEEN",
    "COMPARE_IN": "IN",
    "CONJUNCTION_AND": "AND",
    "CONJUNCTION_OR": "OR",
    "OPERATOR_NOT": "NOT",
    "OPERATOR_IS_NULL": "IS NULL",
    "OPERATOR_IS_NOT_NULL": "IS NOT NULL",
}
_INTERVALS = {f"to_{unit}s": unit for unit in ("year", "quarter", "month", "week", "day", "hour", "minute", "second")}
_CLAUSES = ("modifiers", "where_clause", "group_expressions", "group_sets", "having", "sample", "qualify")


@dataclass(frozen=True, eq=False)
class Term:
    form: str
    """column, text, number, boolean, null, call, cast, try_cast, interval, if, case, or an operator of `_FORMS`."""
    at: int
    word: str = ""
    """The name or the constant."""
    parts: tuple[Term, ...] = ()
    """For `if` and `case`: each condition and its result, then any ELSE. For a cast: the value, then any sizes."""

    def column_names(self) -> list[str]:
        return [term.word for term in self.columns()]

    def columns(self) -> list[Term]:
        """The columns that it reads. The subject of a CASE is in many branches, but is visited once."""
        terms, seen = [self], {self}
        for term in terms:
            fresh = [part for part in term.parts if part not in seen]
            seen.update(fresh)
            terms += fresh
        return [term for term in terms if term.form == "column"]


@cache
def parser_connection() -> DuckDBPyConnection:
    import duckdb

    closed = ("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")
    return duckdb.connect(config={"threads": 1, **dict.fromkeys(closed, False), "lock_configuration": True})


@lru_cache(maxsize=256)
def parse(expression: str) -> Term:
    plain = PlainSql(expression)
    with parser_connection().cursor() as cursor:
        # The SQL is of our own making. A parameter would make DuckDB import pandas.
        [(serialized,)] = cursor.execute(f"SELECT json_serialize_sql({literal(plain.sql)})").fetchall()
    try:
        parsed = json.loads(serialized)
    except RecursionError:
        raise ExpressionError(_TOO_DEEP) from None
    if parsed["error"]:
        if "position" not in parsed:
            raise ExpressionError(_TOO_DEEP if "depth" in parsed["error_message"] else "This is not an expression.")
        raise _unexpected(plain, plain.token_at(int(parsed["position"])))
    [statement] = parsed["statements"]
    query = statement["node"]
    is_bare = query["type"] == "SELECT_NODE" and query["from_table"]["type"] == "EMPTY"
    if not is_bare or any(query[clause] for clause in _CLAUSES) or query["aggregate_handling"] != "STANDARD_HANDLING":
        raise ExpressionError("An expression works on one row, with no FROM, WHERE or other part of a query.")
    first, *others = query["select_list"]
    if others or plain.tokens[-1].key == ",":
        comma = _outer_comma(plain.tokens)
        raise ExpressionError("One expression is expected, not a list. A number takes a decimal point.", comma)
    if first["alias"]:
        raise _unexpected(plain, plain.tokens[-1], may_be_unfinished=False)
    return _Reader(plain).term(first, 0, 0)


def _outer_comma(tokens: list[Token]) -> int | None:
    depth = 0
    for token in tokens:
        depth += (token.key == "(") - (token.key == ")")
        if token.key == "," and not depth:
            return token.at
    return None


def _unexpected(plain: PlainSql, token: Token, *, may_be_unfinished: bool = True) -> ExpressionError:
    is_joint = token.kind == "sign" or token.key in ("AND", "OR", "NOT", "THEN", "ELSE", "IS", "IN", "LIKE", "BETWEEN")
    if may_be_unfinished and token is plain.tokens[-1] and is_joint and token.key != ")":
        return ExpressionError(f"Something must follow {token.text}.", token.at)
    hint = " If it is a column's name, or part of one, put the name in brackets." if token.kind == "word" else ""
    index = plain.tokens.index(token)
    before = plain.tokens[index - 1] if index else token
    if token.kind == "sign" and before.kind == "word" and before.key not in KEYWORDS:
        hint = f" If {before.text} is a column, write [{before.text}]."
    elif is_joint:
        hint = ""
    return ExpressionError(f"{token.text[:40]} is not expected here.{hint}", token.at)


@dataclass
class _Reader:
    plain: PlainSql

    def term(self, node: Any, at: int, depth: int) -> Term:
        located = node["query_location"] < len(self.plain.sql)
        token = self.plain.token_at(node["query_location"])
        at = token.at if located else at
        if depth > LONGEST_CHAIN:
            raise ExpressionError(_TOO_DEEP, at)

        def terms(*nodes: Any) -> tuple[Term, ...]:
            return tuple(self.term(child, at, depth + 1) for child in nodes)

        match node["class"]:
            case "COLUMN_REF" if len(node["column_names"]) == 1:
                return Term("column", at, self.plain.content(node["column_names"][0]))
            case "CONSTANT":
                return self._constant(node["literal"], at)
            case "FUNCTION" if node["function_name"] in _INTERVALS:
                count = node["arguments"][0]["expression"] if len(node["arguments"]) == 1 else None
                # The parser wraps the count of INTERVAL 3 DAY in casts and a trunc of its own.
                while count and count["class"] in ("CAST", "FUNCTION") and not count["query_location_length"]:
                    if count["query_location"] < len(self.plain.sql):
                        break
                    count = count.get("child") or count["arguments"][0]["expression"]
                if count:
                    return Term("interval", at, _INTERVALS[node["function_name"]], terms(count))
            case "FUNCTION" if node["function_name"] == "count" and node["distinct"]:
                return replace(self.term(node | {"distinct": False}, at, depth), word="count_distinct")
            case "FUNCTION" if _is_plain_call(node):
                name = self.plain.content(node["function_name"]).lower()
                parts = terms(*(argument["expression"] for argument in node["arguments"]))
                is_infix = node["is_operator"] and len(parts) == 2
                return _call(name, self._operator_before(parts[1], name, at) if is_infix else at, parts)
            case "OPERATOR" if node["type"] == "OPERATOR_COALESCE":
                return Term("call", at, "coalesce", terms(*node["children"]))
            case "OPERATOR" if node["type"] == "COMPARE_NOT_IN":
                return Term("NOT", at, parts=(Term("IN", at, parts=terms(*node["children"])),))
            case "OPERATOR" | "CONJUNCTION" | "COMPARISON" | "BETWEEN" if node["type"] in _FORMS:
                named = (node[side] for side in ("left", "right", "input", "lower", "upper") if side in node)
                return Term(_FORMS[node["type"]], at, parts=terms(*node.get("children", named)))
            case "CAST" if node["type_expr"]["class"] == "TYPE":
                kind = node["type_expr"]
                parts = terms(node["child"], *kind.get("children", ()))
                name = self.plain.content(kind["type_name"]).upper()
                return Term("try_cast" if node["try_cast"] else "cast", at, name, parts)
            case "CASE":
                branches = (check[side] for check in node["case_checks"] for side in ("when_expr", "then_expr"))
                has_else = node["else_expr"]["class"] != "CONSTANT" or node["else_expr"]["query_location_length"]
                parts = terms(*branches, *([node["else_expr"]] if has_else else []))
                if node["case_checks"][0]["then_expr"].get("literal", {}).get("text") == SUBJECT:
                    return Term("case", at, parts=_compared_with(parts[0], parts[2:]))
                return Term("if" if token.key == "IF" else "case", at, parts=parts)
            case "WINDOW" | "SUBQUERY":
                raise ExpressionError("An expression works on one row, and cannot look at others.", at)
        raise ExpressionError("This part of SQL cannot be used in an expression.", at)

    def _operator_before(self, operand: Term, sign: str, otherwise: int) -> int:
        """The parser places an operation where its left side starts."""
        start = operand.at
        while operand.parts:
            operand = operand.parts[0]
            start = min(start, operand.at)
        return max(
            (token.at for token in self.plain.tokens if token.key == sign and token.at < start), default=otherwise
        )

    def _constant(self, constant: Any, at: int) -> Term:
        match constant["kind"]:
            case "STRING":
                return Term("text", at, self.plain.content(constant["text"]))
            case "INTEGER" | "NUMERIC":
                return Term("number", at, constant["text"])
            case "BOOLEAN":
                return Term("boolean", at, constant["text"].lower())
            case "NULL_LITERAL":
                return Term("null", at)
        raise ExpressionError("This part of SQL cannot be used in an expression.", at)


def _is_plain_call(node: Any) -> bool:
    extras = (node["schema"], node["filter"], node["distinct"], node["export_state"], node["order_bys"]["orders"])
    return not any(extras) and not any(argument.get("name") for argument in node["arguments"])


def _call(name: str, at: int, parts: tuple[Term, ...]) -> Term:
    if name == "||" and parts[0].form == "call" and parts[0].word == "concat":
        return Term("call", at, "concat", (*parts[0].parts, *parts[1:]))
    if name == "row":
        raise ExpressionError("Brackets hold one value, or after IN a list of at least one.", at)
    if name in ("!~~", "!~~*"):
        return Term("NOT", at, parts=(Term("call", at, name[1:], parts),))
    if name == "if" and len(parts) in (2, 3):
        return Term("case", at, parts=parts)
    return Term("call", at, "concat" if name == "||" else name, parts)


def _compared_with(subject: Term, branches: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(
        Term("=", part.at, parts=(subject, part)) if index % 2 == 0 and index + 1 < len(branches) else part
        for index, part in enumerate(branches)
    )
