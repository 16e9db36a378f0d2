from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QImage, QPixmap
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QSlider,
    QSpinBox,
    QSplitter,
    QTabBar,
    QTableView,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dfarchitect.designer import theme
from dfarchitect.designer.charts.bar_chart import BarChart
from dfarchitect.designer.preferences import Preferences
from dfarchitect.designer.theme import switching
from dfarchitect.designer.theme.focus_ring import Ring
from dfarchitect.designer.theme.icons import FOLDER, glyph_ink, own_glyph
from dfarchitect.node.base import Category
from dfarchitect.node.registry import node_types
from tests.designer.studio import wait_until

EVERY_INK = "INK MUTED FAINT ACCENT GOOD WARNING BAD LINK"
WRITTEN_ON = {
    **dict.fromkeys(("PAPER", "PANEL", "CHOSEN", "NEW_CELL", "DIFFERENT_CELL"), EVERY_INK),
    "CANVAS": "INK MUTED ACCENT GOOD WARNING BAD LINK",
    "BAR": "INK MUTED GOOD WARNING BAD LINK",
    "ALARMING_BAR": "INK MUTED LINK",
    "NOTICE": "INK MUTED NOTICE_INK",
    "FAULTY": "INK BAD",
    **dict.fromkeys(("BUTTON", "NEW_HEADER", "DIFFERENT_PART"), "INK"),
    **dict.fromkeys(("ACCENT", "GOOD", "WARNING", "BAD", "LINK", "MUTED"), "PAPER"),
}
# Machado, Oliveira and Fernandes's model at full severity, on linear RGB.
SIGHTS = {
    "full": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(shade):
    channels = np.array(QColor(str(shade)).getRgbF()[:3])
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def contrast(one, other):
    low, high = sorted(TO_XYZ[1] @ linear(shade) + 0.05 for shade in (one, other))
    return high / low


def lab(shade, sight):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(sight @ linear(shade), 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def pixels(picture):
    image = picture.toImage().convertToFormat(QImage.Format.Format_ARGB32)
    return np.frombuffer(bytes(image.constBits()), np.uint32)


def count(picture, colour):
    return int((pixels(picture) == colour.now.rgba()).sum())


@pytest.fixture
def themed(tidy):
    yield
    theme.choose("system")


@pytest.fixture(params=["light", "dark"])
def each_theme(request, themed):
    theme.choose(request.param)


def test_text_can_be_read_on_its_background(each_theme):
    pairs = [(ink, ground) for ground, inks in WRITTEN_ON.items() for ink in inks.split()]
    ratios = {pair: contrast(*(getattr(theme, name) for name in pair)) for pair in pairs}
    ratios |= {("INK", band): contrast(theme.INK, band) for band in theme.BANDS}
    assert {pair: ratio for pair, ratio in ratios.items() if ratio < 4.5} == {}


def test_a_shade_names_one_colour_so_that_it_can_be_exchanged():
    colours = set(theme.named_colours())
    assert len({one.light for one in colours}) == len({one.dark for one in colours}) == len(colours)


def test_colour_blind_people_can_tell_the_categories_apart(each_theme):
    tiles = {category: theme.category_colour(category) for category in Category}
    gaps = {
        (name, one, other): np.linalg.norm(lab(tiles[one], sight) - lab(tiles[other], sight))
        for name, sight in SIGHTS.items()
        for one, other in combinations(tiles, 2)
    }
    assert {pair: gap for pair, gap in gaps.items() if gap < 15} == {}
    assert min(contrast(tile, glyph_ink(tile)) for tile in tiles.values()) >= 3


def test_each_built_in_node_has_an_icon_of_its_own(application):
    built_in = {name: one for name, one in node_types().items() if one.__module__.startswith("nodes.")}
    assert [name for name, one in built_in.items() if not own_glyph(one)] == []
    assert {file.name.removesuffix(".svg") for file in (FOLDER / "nodes").iterdir()} <= set(built_in)
    assert len(set(map(own_glyph, built_in.values()))) == len(built_in)
    icons = [*map(theme.node_icon, built_in.values()), *map(theme.category_icon, [*Category, None])]
    assert len({pixels(icon.pixmap(16)).tobytes() for icon in icons}) == len(icons)


def test_a_plug_in_brings_an_icon_or_gets_that_of_its_category(application):
    def drawn(icon):
        plug_in = type("PlugIn", (), {"type_name": "plug_in", "category": Category.QUALITY, "icon": icon})
        return theme.node_icon(plug_in).pixmap(24).toImage()

    assert drawn("") == drawn("<not svg") == theme.category_icon(Category.QUALITY).pixmap(24).toImage()
    disc = drawn('<circle cx="12" cy="12" r="6" fill="currentColor"/>')
    assert [disc.pixelColor(x, 12).name() for x in (2, 12)] == [str(theme.category_colour(Category.QUALITY)), "#ffffff"]


def test_an_icon_is_drawn_in_the_theme_and_at_the_density_of_the_moment(themed):
    icon = theme.icon("open")
    for choice in ("light", "dark"):
        theme.choose(choice)
        picture = icon.pixmap(QSize(24, 24), 2.0)
        assert (picture.width(), picture.devicePixelRatio()) == (48, 2) and count(picture, theme.ICON) > 100
    copy = QIcon(icon)
    copy.addPixmap(QPixmap(1, 1))  # Qt clones the engine.
    assert copy.pixmap(24).toImage() == icon.pixmap(24).toImage()


def test_a_switch_reaches_what_was_coloured_before_it(themed):
    window, listing, tree, log = QSplitter(), QListWidget(), QTreeWidget(), QPlainTextEdit(readOnly=True)
    for part in (listing, tree, log):
        window.addWidget(part)
    item, entry, edits = QListWidgetItem("A", listing), QTreeWidgetItem(QTreeWidgetItem(tree), ["B"]), []
    item.setForeground(theme.BAD.now)
    entry.setBackground(0, theme.NOTICE.now)
    log.appendHtml(f"<b style='color: {theme.GOOD}'>Done</b>")
    listing.itemChanged.connect(edits.append)
    window.show()
    for choice in ("dark", "light"):
        theme.choose(choice)
        look = log.document().find("Done").charFormat()
        shades = [brush.color().name() for brush in (item.foreground(), entry.background(0), look.foreground())]
        assert shades == [getattr(colour, choice) for colour in (theme.BAD, theme.NOTICE, theme.GOOD)]
        assert count(window.grab(), theme.PAPER) > window.width() * window.height() / 2
    assert look.fontWeight() == QFont.Weight.Bold and not edits
    window.deleteLater()


def test_a_new_role_shows_at_once(each_theme):
    frame = QFrame()
    frame.show()
    for role, colour in (("calm", theme.NEW_CELL), ("barred", theme.FAULTY), ("pending", theme.NOTICE)):
        theme.set_role(frame, role)
        assert count(frame.grab(), colour) > frame.width() * frame.height() / 2
    frame.deleteLater()


def test_the_system_is_followed_until_a_theme_is_chosen(themed, monkeypatch):
    def turn_system(scheme):
        monkeypatch.setattr(switching, "system_scheme", lambda: scheme)
        QApplication.styleHints().colorSchemeChanged.emit(scheme)
        return theme.Colour.is_dark

    assert turn_system(Qt.ColorScheme.Dark) and not turn_system(Qt.ColorScheme.Light)
    theme.choose("light")
    assert not turn_system(Qt.ColorScheme.Dark)
    theme.choose(["a damaged preference"])
    assert theme.Colour.is_dark
    turn_system(Qt.ColorScheme.Unknown)


def test_the_menu_switches_and_remembers(themed, studio):
    menu = studio.window.menus.view.themes
    menu.choices["dark"].trigger()
    picture = studio.window.grab()
    assert count(picture, theme.PANEL) > 10_000 > (pixels(picture) == QColor(theme.PANEL.light).rgba()).sum()
    theme.choose("system")
    theme.apply(QApplication.instance(), Preferences(studio.window).value("theme"))
    menu.aboutToShow.emit()
    assert theme.Colour.is_dark and menu.choices["dark"].isChecked()


def test_tab_puts_a_ring_on_every_kind_of_control(each_theme):
    window, tabs = QWidget(), QTabBar()
    tabs.addTab("Tab")
    buttons = [QPushButton("Go"), QCheckBox("Tick"), QRadioButton("Pick"), QToolButton()]
    fields = [QLineEdit(), QComboBox(), QSpinBox(), QSlider(), QListWidget(), QTableView(), BarChart("Bars")]
    controls, layout = [*buttons, tabs, *fields], QVBoxLayout(window)
    for control in (start := QLineEdit(), *controls):
        control.setMinimumHeight(20)
        layout.addWidget(control)
    window.show()
    window.activateWindow()
    QTest.mouseClick(start, Qt.MouseButton.LeftButton)  # An earlier test may have left the button down.
    wait_until(start.hasFocus)
    for control in controls:
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert control.hasFocus() and count(control.grab(), theme.ACCENT) > 2 * (control.width() + control.height())
    start.setFocus()
    assert not count(controls[-1].grab(), theme.ACCENT)
    window.deleteLater()


def test_a_tables_scroll_bars_do_not_cover_its_ring(application):
    table = QTableView()
    table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    table.show()
    ring = Ring(table)
    table.resize(300, 200)
    QApplication.processEvents()
    assert [child for child in table.children() if child.isWidgetType()][-1] is ring
    table.deleteLater()
