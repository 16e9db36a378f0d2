"""The pictures of the README, the task pages and the reference pages."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dfarchitect.designer.new_from_data import NAME_AND_ADDRESS
from dfarchitect.designer.review.cleansing.page import CleansingPage
from dfarchitect.designer.review.match.page import MatchPage
from dfarchitect.designer.review.window import ReviewWindow
from dfarchitect.designer.viewers.column_profile import ColumnProfileViewer
from dfarchitect.designer.viewers.points import PointsViewer
from tools.pictures.camera import SCREEN, Camera, click, press, text_in, visible, wait_for

_ABROAD = """Name,Street,City,Postal code,Country,Phone
Ada Quillon,120 Main Street,Burlington,05401,US,802-555-0141
"Quillon, Ada",120 Main St,Burlington,05401,US,802 555 0141
Oren Vask,27 Kiln Road,Dayton,45402,US,937-555-0152
Tova Machado,14 Fernby Avenue,Ottawa,K1A 0B1,Canada,613-555-0167
Ian McDonald,9 Tanner Lane,Leeds,LS1 4AP,UK,0113 496 0174
Ilse Brandt,Lindenweg 5,Bonn,53111,Germany,
"""


def designer(camera: Camera) -> None:
    camera.open_example("deduplicate")
    camera.tab.canvas.select(["clusters"])
    camera.press("F9")
    camera.press("F5")
    camera.take("designer", camera.window, "Quillon, Peggy")


def profile(camera: Camera) -> None:
    camera.open_example("investigate")
    camera.tab.canvas.select(["orders"])
    camera.press("F6")
    camera.tab.panels.enlarge.setChecked(True)
    visible(ColumnProfileViewer, camera.tab).choose("Sales")
    camera.take("profile_viewer", camera.window, "Sales")


def match_review(camera: Camera) -> None:
    screen = _review(camera, "mailing")
    page = visible(MatchPage, screen)
    wait_for(lambda: page.sitting, "the match")
    page.lists.view.go_to(1)
    press(page.lists.view, "A")
    page.lists.view.go_to(0)
    wait_for(lambda: camera.tab.engine_worker.idle, "the Why chart")
    camera.take("review_screen", screen, "Decisions (1)")
    screen.close()


def cleansing_review(camera: Camera) -> None:
    screen = _review(camera, "cleanse")
    page = visible(CleansingPage, screen)
    town = wait_for(lambda: next((one for one in page.fields.entries if one.text(0) == "Town"), None), "the domains")
    page.fields.setCurrentItem(town)
    wait_for(lambda: page.result.settled and not page.records.busy, "the town's records")
    camera.take("cleansing_review", screen, "Equally near 'Westley' or 'Wexley'")
    screen.close()


def domain_editor(camera: Camera) -> None:
    camera.open_example("cleanse")
    editor = camera.tab.knowledge.open()
    editor.resize(SCREEN)
    domains = editor.domains
    domains.domains.go_to("Supplier")
    domains.pages.setCurrentWidget(domains.pages.discovery)
    wait_for(lambda: domains.idle, "the domain")
    click(domains.pages.discovery, "Discover")
    wait_for(lambda: domains.idle, "the proposals")
    camera.take("domain_editor", editor, "Harrowgate Timbre Yard")
    editor.close()


def geocode_map(camera: Camera) -> None:
    camera.open_example("enrich")
    camera.tab.canvas.select(["geocode"])
    camera.press("F5")
    viewer = visible(PointsViewer, camera.tab)
    viewer.legend["postal code"].click()  # Its one point is far from the town.
    click(viewer, "Show all")
    scatter = viewer.scatter
    QTest.mouseClick(scatter, Qt.MouseButton.LeftButton, pos=scatter.place_of(0).toPoint())
    camera.take("geocode_map", camera.tab.panels, "Ada Quillon")


def directory_import(camera: Camera) -> None:
    camera.open_example("enrich")
    dialog = camera.tab.import_directory()
    dialog.add_files(["data/town/streets.csv"])
    wait_for(lambda: dialog.settled, "the directory")
    click(dialog, "Import")
    wait_for(lambda: dialog.settled, "the import")
    camera.take("directory_import", dialog, "86 ranges", "Use in This Job")
    dialog.reject()


def name_and_address(camera: Camera) -> None:
    Path("abroad.csv").write_text(_ABROAD, encoding="utf-8")
    dialog = camera.window.tabs.new_from_data(Path("abroad.csv"))
    dialog.template.setCurrentText(NAME_AND_ADDRESS)
    click(dialog, "Create Job")
    camera.close_other_jobs()
    camera.press("F9")
    if not Path("abroad_clean.csv").exists():
        raise SystemExit(f"The job did not run:\n{text_in(camera.tab)}")
    if not {"verify US", "verify CA", "verify GB", "other names"} <= set(camera.tab.document.job.ids):
        raise SystemExit(f"The job lacks a country's lane: {camera.tab.document.job.ids}")
    camera.tab.work_area.setSizes([SCREEN.height(), 0])
    camera.press("Ctrl+0")
    camera.take("name_and_address", camera.tab.canvas.viewer)


def _review(camera: Camera, example: str) -> ReviewWindow:
    camera.open_example(example)
    camera.press("F7")
    screen = visible(ReviewWindow)
    screen.resize(SCREEN)
    return screen


SCENES = (
    designer,
    profile,
    match_review,
    cleansing_review,
    domain_editor,
    geocode_map,
    directory_import,
    name_and_address,
)
