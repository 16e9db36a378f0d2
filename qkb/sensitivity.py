"""How strict a match code can be."""

SENSITIVITIES: tuple[int, ...] = tuple(range(50, 100, 5))
DEFAULT_SENSITIVITY = 85
