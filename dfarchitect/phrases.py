"""Phrases that the designer, the command line and reports share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spoken(name: str) -> str:
    """The name of a column or a detail of ours, as a label."""
    return name.replace("_", " ").capitalize()


def excerpt(value: str, most: int = 60) -> str:
    """The start of a user's value, on one line, for a message to quote."""
    line = " ".join(value.split())
    return line if len(line) <= most else f"{line[:most]}…"
