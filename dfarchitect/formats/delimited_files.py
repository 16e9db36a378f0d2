"""One delimited file, or all that a pattern matches, stacked by column name."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dfarchitect.columns import Column, extended, name_key
from dfarchitect.file_patterns import files_of, fixed_part, is_pattern
from dfarchitect.formats.table_file import REJECT_COLUMNS, Batch, TableFile
from dfarchitect.formats.text_layout import Layout
from dfarchitect.formats.text_records import NO_SEPARATOR

if TYPE_CHECKING:
    import pyarrow as pa


class DelimitedFiles(TableFile):
    def __init__(
        self, path: Path, layout_of: Callable[[Path], Layout], *, pad_short_rows: bool, file_column: str | None
    ) -> None:
        super().__init__()
        self._many, self._pad_short_rows, self._file_column = is_pattern(path), pad_short_rows, file_column
        self._folder = fixed_part(path) if self._many else path.parent
        self.layouts = {file: layout_of(file) for file in files_of(path)}
        self._names: dict[str, str] = {}
        for layout in self.layouts.values():
            for name in layout.columns.values():
                self._names.setdefault(name_key(name), name)
        self.columns = extended(list(map(Column, self._names.values())), [Column(file_column)] if file_column else [])
        if self._many:
            self.reject_columns = (*REJECT_COLUMNS, Column("file"))
        self._describe()

    def batches(self, wanted: int | None = None) -> Iterator[Batch]:
        import pyarrow as pa
        import pyarrow.compute as pc

        from dfarchitect.formats.table_ends import FOOT_ROWS, TableEnds, Totals, total_note
        from dfarchitect.formats.text_reader import TextReader

        lines_before = blank_rows = repeats = 0
        for index, (path, layout) in enumerate(self.layouts.items()):
            reader = TextReader(path, layout, pad_short_rows=self._pad_short_rows)
            positions = {name_key(name): str(position) for position, name in layout.columns.items()}
            name = self._name_of(path)
            place, totals = name if self._many else "the file", Totals(partial(self._all_rows, path))
            ends, earlier = TableEnds("Line", place), self.warnings
            # Some more, since the last of them may be totals.
            for found, rejects in reader.batches(None if wanted is None else wanted + FOOT_ROWS):
                rows, passed_over = totals.without(found)
                self.notes += [total_note(row, "Line", place) for row in passed_over]
                ends.see(rows)
                self.warnings = earlier + ends.doubts(whole=False)
                cells = [rows[positions[k]] if k in positions else pa.nulls(len(rows), "string") for k in self._names]
                cells += [pa.repeat(name, len(rows))] if self._file_column else []
                rejects = rejects.add_column(0, "row", pc.add(rejects["line"], lines_before))
                if self._many:
                    rejects = rejects.append_column("file", pa.repeat(name, len(rejects)))
                self.share_read = (index + reader.share_read) / len(self.layouts)
                self.details["blank_rows"] = blank_rows + reader.blank_rows
                ids = pc.add(rows["line"], lines_before)
                yield Batch(pa.table([ids, *cells], list(map(str, range(len(cells) + 1)))), rejects)
            self.warnings = earlier + ends.doubts(whole=not reader.truncated)
            lines_before += reader.next_line
            blank_rows += reader.blank_rows
            repeats += reader.repeated_headers
        if repeats:
            self.details["repeated_headers"] = repeats
            self.notes.append(f"Repeats of the header were passed over: {repeats}.")

    def _all_rows(self, path: Path) -> Iterator["pa.Table"]:
        from dfarchitect.formats.text_reader import TextReader

        return (rows for rows, _ in TextReader(path, self.layouts[path], pad_short_rows=self._pad_short_rows).batches())

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix().encode(errors="replace").decode()

    def _describe(self) -> None:
        first, *_ = layouts = self.layouts.values()
        self.details = {
            "encoding": ", ".join(dict.fromkeys(layout.encoding for layout in layouts)),
            "separator": " ".join(dict.fromkeys(one.dialect.separator.replace(NO_SEPARATOR, "") for one in layouts)),
            "header_row": first.header_line,
            "blank_rows": 0,
        }
        if titles := sum(layout.titles for layout in layouts):
            self.notes.append(f"Lines of text above the table were passed over: {titles}.")
        if self._many:
            self.details["files"] = len(layouts)
        for path, layout in self.layouts.items():
            present = set(map(name_key, layout.columns.values()))
            if absent := [f"'{name}'" for key, name in self._names.items() if key not in present]:
                self.notes.append(f"{self._name_of(path)} lacks {', '.join(absent)}, so its rows have no value there.")
