"""Geocoded rows as a scatter, coloured by precision, with the rows of a clicked dot beside it."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QToolButton, QVBoxLayout, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.charts.scatter import Indexes, Scatter
from dfarchitect.designer.page_parts import Bar, split, stack_up
from dfarchitect.designer.plain_text import ElidedLabel, tooltip
from dfarchitect.designer.preview.phrasing import extent_of
from dfarchitect.designer.preview.table_view import RowsView
from dfarchitect.designer.viewers.base import PortViewer, Shown
from dfarchitect.designer.viewers.registry import viewer_of
from dfarchitect.phrases import counted, spoken
from dfarchitect.postal.geocoding.precision import LATITUDE, LONGITUDE, PRECISION, PRECISIONS

_COLOURS = dict(zip(PRECISIONS, theme.SERIES, strict=True))
_MOST_LISTED = 10_000


@viewer_of("points")
class PointsViewer(PortViewer):
    title = "Map"

    @classmethod
    def suits(cls, shown: Shown) -> bool:
        table = shown.table.table
        return {LATITUDE, LONGITUDE, PRECISION} <= set(table.column_names) and table[LATITUDE].null_count < len(table)

    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        table = shown.table.table
        latitudes, longitudes = (table[name].cast(pa.float64()).to_numpy() for name in (LATITUDE, LONGITUDE))
        self._placed, unplaced = np.flatnonzero(~np.isnan(latitudes)), np.flatnonzero(np.isnan(latitudes))
        groups = pc.index_in(table[PRECISION], pa.array(list(_COLOURS))).fill_null(0).to_numpy()[self._placed]
        self.scatter = Scatter(latitudes[self._placed], longitudes[self._placed], groups, list(_COLOURS.values()))
        self.legend: dict[str, QCheckBox] = {}
        counts = np.bincount(groups, minlength=len(_COLOURS))
        for group, name in enumerate(_COLOURS):
            if counts[group]:
                self.legend[name] = box = QCheckBox(f"{spoken(name)}: {counts[group]:,}")
                box.setIcon(theme.dot(_COLOURS[name]))
                box.setToolTip(tooltip(PRECISIONS[name]))
                box.setChecked(True)
                box.toggled.connect(partial(self.scatter.show_group, group))
        self.unplaced = QPushButton(f"Not located: {len(unplaced):,}")
        self.unplaced.setToolTip("Show these rows.")
        self.unplaced.clicked.connect(partial(self._list_unplaced, unplaced))
        self.heading, self.rows, self.listing = ElidedLabel("title"), RowsView(), QWidget()
        self.rows.setAccessibleName("Rows of the chosen points")
        self._lay_out()
        self.unplaced.setVisible(len(unplaced) > 0)
        self.scatter.picked.connect(self._list_points)
        self.rows.said.connect(shown.tab.say)

    def take_place_of(self, earlier: PortViewer) -> None:
        if isinstance(earlier, PointsViewer):
            self.scatter.look_at(earlier.scatter.chosen_view)
            for name in self.legend.keys() & earlier.legend.keys():
                self.legend[name].setChecked(earlier.legend[name].isChecked())

    def _lay_out(self) -> None:
        close = QPushButton("Close")
        close.clicked.connect(self.scatter.unpick)
        escape = QShortcut(QKeySequence("Esc"), self, self.scatter.unpick)
        escape.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        stack_up(self.listing, Bar(self.heading, None, close), self.rows)
        side = QWidget()
        column = QVBoxLayout(side)
        column.setContentsMargins(12, 6, 10, 6)
        column.setSpacing(3)
        extent = ElidedLabel("title")
        extent.set_text(extent_of(self.shown.table))
        for part in (extent, *self.legend.values(), self.unplaced):
            column.addWidget(part)
        column.addStretch()
        column.addLayout(self._zoom_buttons())
        side.setAutoFillBackground(True)
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(0)
        line.addWidget(side)
        line.addWidget(split(Qt.Orientation.Horizontal, {self.scatter: 500, self.listing: 500}), 1)
        self.listing.hide()

    def _zoom_buttons(self) -> QHBoxLayout:
        line = QHBoxLayout()
        for text, tip, act in (
            ("+", "Zoom in (+)", partial(self.scatter.zoom, 2)),
            ("−", "Zoom out (-)", partial(self.scatter.zoom, 0.5)),
            ("Show all", "Fit every point in (Home)", partial(self.scatter.look_at, None)),
        ):
            button = QToolButton()
            button.setText(text)
            button.setAccessibleName(tip)
            button.setToolTip(tip)
            button.setMinimumWidth(28)
            button.clicked.connect(lambda _=False, act=act: act())
            line.addWidget(button)
        line.addStretch()
        return line

    def _list_points(self, points: Indexes) -> None:
        self._list(self._placed[points], self.scatter.pick_name)

    def _list_unplaced(self, rows: Indexes) -> None:
        self.scatter.unpick()
        self._list(rows, "not located")

    def _list(self, rows: Indexes, where: str) -> None:
        self.listing.setVisible(len(rows) > 0)
        if not len(rows):
            self.rows.show_rows(None)
            return
        first = f"The first {_MOST_LISTED:,} of " * (len(rows) > _MOST_LISTED)
        self.heading.set_text(f"{first}{counted(len(rows), 'row')} {where}")
        self.rows.show_rows(self.shown.table.only(rows[:_MOST_LISTED].tolist()))
        self.rows.horizontalScrollBar().setValue(0)
