"""Finds out whether Qt can start on Linux. Qt itself would abort the process, so this imports none of it."""

import ctypes
import importlib.util
import os
import sys
from collections.abc import Mapping
from pathlib import Path

_DEBIAN = "libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 libglib2.0-0 fonts-dejavu-core"
_DEBIAN_FOR = {
    "xcb": "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0",
    "wayland": "libwayland-client0 libwayland-cursor0 libwayland-egl1",
}
_PLUGIN_FILES = {"wayland": "libqwayland-generic.so"}
_HEADLESS = "To run a job without a window, use: dfarchitect run JOB"


def why_qt_cannot_start(environment: Mapping[str, str] = os.environ) -> str | None:
    if sys.platform != "linux":
        return None
    faults = [_platform_fault(name, environment) for name in _platforms(environment)]
    return faults[0] if all(faults) else None


def _platforms(environment: Mapping[str, str]) -> list[str]:
    """The platform plug-ins that Qt will try."""
    if chosen := environment.get("QT_QPA_PLATFORM"):
        return [name.partition(":")[0] for name in chosen.split(";")]
    return ["wayland", "xcb"] if environment.get("WAYLAND_DISPLAY") else ["xcb"]


def _platform_fault(platform: str, environment: Mapping[str, str]) -> str | None:
    if platform == "xcb" and not environment.get("DISPLAY"):
        return f"The designer needs a display, and there is none (DISPLAY is not set).\n{_HEADLESS}"
    package = importlib.util.find_spec("PySide6")
    if package is None or package.origin is None:
        return "The designer needs the Python package PySide6-Essentials. Install DF Architect again."
    qt = Path(package.origin).parent / "Qt"
    plugin = qt / "plugins" / "platforms" / _PLUGIN_FILES.get(platform, f"libq{platform}.so")
    try:
        for library in (qt / "lib" / "libQt6Widgets.so.6", plugin):
            if library.exists():  # A distribution's own PySide6 keeps them elsewhere, and depends on the rest.
                ctypes.CDLL(str(library))
    except OSError as error:
        return (
            f"The designer needs system libraries that are missing ({error}).\n"
            "On Debian or Ubuntu, install them with:\n"
            f"sudo apt-get install {_DEBIAN} {_DEBIAN_FOR.get(platform, '')}".rstrip()
        )
    if platform == "xcb" and not _display_answers(environment["DISPLAY"]):
        return f"The designer cannot open the display '{environment['DISPLAY']}'.\n{_HEADLESS}"
    return None


def _display_answers(display: str) -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
