from tests.designer.studio import node

PORTS = ["out", "matched", "review", "unmatched", "links", "weights", "passes"]


def open_match(studio, **settings):
    (studio.folder / "homes.csv").write_text(
        "Name,Street\nOren Vask,27 Kiln Rd\nOren Vask,27 Kiln Road\nMr J Lee,9 Dock St\nMrs J Lee,9 Dock St\n"
    )
    fields = [{"column": "Name", "holds": "full_name"}, {"column": "Street", "holds": "address"}]
    read = node("read", "text_input", path="homes.csv")
    studio.open([read, node("match", "probabilistic_match", "read", fields=fields, **settings)])


def test_every_port_is_previewed(studio):
    open_match(studio)
    studio.preview("match")
    shown = {}
    for index in range(studio.panel.port.count()):
        studio.panel.port.setCurrentIndex(index)
        studio.panel.port.activated.emit(index)
        studio.settle()
        shown[studio.panel.port.currentText()] = studio.panel.view.rows.table.to_pylist()
    assert list(shown) == PORTS and all(shown.values())
    assert [row["Name"] for row in shown["unmatched"]] == ["Mr J Lee", "Mrs J Lee"]
    assert [(pair["Name_1"], pair["address_level"]) for pair in shown["matched"]] == [("Oren Vask", "same")]


def test_the_form_keeps_passes_weights_and_sources(studio):
    open_match(
        studio,
        passes=[{"keys": [{"key": "family name", "characters": 3}]}],
        weights=[{"field": "address", "level": "same", "weight": 9}],
        sources=[{"name": "read", "within": "distinct"}],
    )
    before = studio.job.node("match").settings
    dialog = studio.configure("match")
    assert not dialog.notice.text()
    dialog.accept()
    studio.settle()
    assert studio.job.node("match").settings == before
