"""Writes a report's values for people to read."""


def shown(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float() if abs(value) >= 1e15 or 0 < abs(value) < 1:
            return f"{value:.4g}"
        case float():
            return f"{value:,.2f}".rstrip("0").removesuffix(".")
    return str(value)


def share(part: int, whole: int) -> str:
    """A percentage that shows 0% and 100% only where they are exact."""
    percent = 100 * part / whole if whole else 0
    if 0 < percent < 0.1 or 99.9 < percent < 100:
        return "<0.1%" if percent < 0.1 else ">99.9%"
    return f"{percent:.1f}".removesuffix(".0") + "%"
