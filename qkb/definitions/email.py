"""An e-mail address, perhaps with its owner's name or a remark."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from qkb.analysis import Analysis, Tokens
from qkb.casing import change_case
from qkb.definition import Definition
from qkb.folding import key_of
from qkb.words import WORD_CACHE_SIZE

_PART = r"[^\s@<>()\[\],;:\"\ud800-\udfff]"
ADDRESS = re.compile(rf"(?<!{_PART})(?P<mailbox>{_PART}+) ?@ ?(?P<domain>{_PART}*[^\W_])")
_PLAIN_MAILBOX = re.compile(r"[\w+-]{1,30}(?:\.[\w+-]{1,30})?", re.ASCII)
_WRAPPING = " <>()[],;:.\"'"


class EmailKey(NamedTuple):
    mailbox: str
    domain: str


def _lower(text: str | None) -> str:
    return change_case(text, "lower") or ""


def _is_valid(address: str) -> bool:
    from email_validator import EmailNotValidError, validate_email

    try:
        validate_email(address, check_deliverability=False, test_environment=True)
    except EmailNotValidError:
        return False
    return True


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _is_valid_domain(domain: str) -> bool:
    return _is_valid(f"a@{domain}")


class Email(Definition[EmailKey]):
    title = "E-mail"
    tokens = ("display_name", "mailbox", "domain", "note")
    catch_all = "note"

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        name, mailbox, domain, note = ((tokens.get(token) or "").strip() for token in self.tokens)
        address = "@".join(filter(None, [mailbox, domain]))
        return " ".join(filter(None, [name, f"<{address}>" if name and address else address, note]))

    @cached_property
    def _meant_domains(self) -> dict[str, str]:
        rows = self._layers.rows("words/email_domains.csv", 4)
        return {typed.lower(): domain.lower() for domain, _, spellings, _ in rows for typed in spellings.split()}

    def _parse(self, value: str) -> Tokens:
        value = " ".join(value.split())
        match = ADDRESS.search(value)
        if not match:
            return self._no_tokens | {"note": value or None}
        before, after = value[: match.start()].strip(_WRAPPING), value[match.end() :].strip(_WRAPPING)
        mailbox = match["mailbox"].lstrip("'") or match["mailbox"]
        if "<" not in value[: match.start()]:
            before, after = "", f"{before} {after}".strip()
        return {"display_name": before or None, "mailbox": mailbox, "domain": match["domain"], "note": after or None}

    def _analyze(self, value: str) -> Analysis:
        tokens = self._parse(value)
        mailbox, domain = tokens["mailbox"], _lower(tokens["domain"])
        unhandled = tuple(word for word in (tokens["note"] or "").split() if word.lower() != "mailto")
        if not mailbox:
            return Analysis(tokens, "?", 0.0, unhandled, "not_an_email")
        pattern = "N" * bool(tokens["display_name"]) + "M@D" + "?" * len(unhandled)
        # The validator is slow, and nearly every mailbox is plain.
        if not (_is_valid_domain(domain) if _PLAIN_MAILBOX.fullmatch(mailbox) else _is_valid(f"{mailbox}@{domain}")):
            return Analysis(tokens, pattern, 0.3, unhandled, "invalid_email")
        if unhandled:
            several = any("@" in word for word in unhandled)
            return Analysis(tokens, pattern, 0.5, unhandled, "several_emails" if several else "unhandled_words")
        if domain in self._meant_domains and domain != "googlemail.com":
            return Analysis(tokens, pattern, 0.6, reason="misspelled_domain")
        return Analysis(tokens, pattern, 1.0)

    def _standardize(self, value: str) -> str:
        tokens = self._parse(value)
        if not tokens["mailbox"]:
            return value
        if (tokens["note"] or "").lower() == "mailto":
            tokens["note"] = None
        if tokens["note"]:
            return ADDRESS.sub(lambda match: _lower(f"{match['mailbox']}@{match['domain']}"), value)
        return self.assemble(tokens | {part: _lower(tokens[part]) for part in ("mailbox", "domain")})

    def _strictest_key(self, value: str) -> EmailKey | None:
        tokens = self._parse(value)
        mailbox, domain = _lower(tokens["mailbox"]), _lower(tokens["domain"])
        if not key_of(mailbox) or self._is_placeholder(f"{mailbox}@{domain}"):
            return None
        return EmailKey(mailbox, domain)

    def _loosening_steps(self) -> Mapping[int, Callable[[EmailKey], EmailKey]]:
        def same_inbox(key: EmailKey) -> EmailKey:
            domain = self._meant_domains.get(key.domain, key.domain)
            mailbox = key.mailbox.partition("+")[0] or key.mailbox
            # Gmail ignores dots; at other providers they make another person's address.
            return EmailKey(mailbox.replace(".", "") if domain == "gmail.com" else mailbox, domain)

        return {
            85: same_inbox,
            75: lambda key: key._replace(mailbox=key_of(key.mailbox) or key.mailbox),
            65: lambda key: key._replace(domain=key.domain.partition(".")[0]),
            55: lambda key: key._replace(domain=""),
        }
