"""Offers the unsaved changes that an ended designer left, and puts them back in tabs."""

from dfarchitect.designer.autosave import Copy, Unsaved, abandoned_copies
from dfarchitect.designer.document import checksum_on_disk
from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.job_tabs import JobTabs
from dfarchitect.designer.plain_text import ask, ask_which
from dfarchitect.errors import UserError
from dfarchitect.job import file
from dfarchitect.job.relocation import relocate
from dfarchitect.phrases import counted

RECOVER, DISCARD = "&Recover", "&Discard"
_MOST_LISTED = 10


def offer_recovery(tabs: JobTabs) -> None:
    """It asks first, since a job that crashed the designer would otherwise do so at every start."""
    copies, found, faults = list(abandoned_copies()), dict[Copy, Unsaved](), []
    try:
        for copy in copies:
            try:
                found[copy] = copy.read()
            except UserError as error:
                faults.append(str(error))
        if faults:
            ask(tabs, "\n\n".join(faults[:_MOST_LISTED]))
        answer = ask_which(tabs, _question(list(found.values())), RECOVER, DISCARD, neither="&Later") if found else None
        for copy, unsaved in found.items():
            # The old copy goes only once the tab has written its own.
            if answer == DISCARD or (answer == RECOVER and not _recover(tabs, unsaved).files.autosave.is_failing):
                copy.discard()
        if answer == RECOVER:
            tabs.said.emit(f"Recovered {counted(len(found), 'job')}. Save to keep the changes.")
    finally:
        for copy in copies:
            copy.release()


def _question(found: list[Unsaved]) -> str:
    lines = [f"DF Architect ended with unsaved changes to {counted(len(found), 'job')}. Recover them?"]
    for unsaved in found[:_MOST_LISTED]:
        name = str(unsaved.path or f"An untitled job of {counted(len(unsaved.job.nodes), 'node')}")
        lines.append(f"{name}\nLast edited {unsaved.edited:%Y-%m-%d %H:%M}.{_fate_of_file(unsaved)}")
    if len(found) > _MOST_LISTED:
        lines.append(f"And {len(found) - _MOST_LISTED} more.")
    return "\n\n".join(lines)


def _fate_of_file(unsaved: Unsaved) -> str:
    if unsaved.path is None or (now := checksum_on_disk(unsaved.path)) == unsaved.file_checksum:
        return ""
    return " Its file has gone since." if now is None else " Its file has changed since, so Save will ask first."


def _recover(tabs: JobTabs, unsaved: Unsaved) -> JobTab:
    path = unsaved.path
    tab = tabs.holding(path) if path else None
    if path is None or (tab and tab.document.modified):  # Two designers may each have had changes to one job.
        tab = tabs.new()
        tab.document.replace(relocate(unsaved.job, unsaved.folder, tab.document.folder), None)
    else:
        try:
            saved = file.load(path)
        except UserError:
            saved = unsaved.job
        tab = tab or tabs.show_job(saved, path)
        tabs.setCurrentWidget(tab)
        tab.document.file_checksum = unsaved.file_checksum
        tab.document.edit("Recover Changes", unsaved.job)  # So that Undo shows the job as its file has it.
        tab.canvas.fit()
    if not tab.document.modified:
        tab.document.undo_stack.resetClean()
    return tab
