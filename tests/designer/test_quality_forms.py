from tests.designer.studio import node, wait_until
from tests.designer.test_forms import enter

READ = node("read", "text_input", path="people.csv")


def choices(editor):
    return [editor.itemText(index) for index in range(editor.count())]


def parse_form(studio, **settings):
    studio.open([READ, node("parts", "parse", "read", **settings)])
    return studio.configure("parts")


def test_more_options_are_folded_until_asked_for_or_in_use(studio):
    dialog = parse_form(studio, column="Name", definition="name")
    locale = dialog.form.editors["locale",]
    assert not locale.isVisible()
    dialog.form.more.click()
    assert locale.isVisible()
    enter(locale, "en_GB")
    dialog.accept()
    assert studio.job.node("parts").settings["locale"] == "en_GB"
    dialog = studio.configure("parts")
    assert dialog.form.editors["locale",].isVisible()
    dialog.reject()


def test_the_assembled_label_follows_the_lines(studio):
    dialog = parse_form(studio, lines=[{"column": "Name"}, {"column": "City", "holds": "place"}])
    assert dialog.illustration.text().splitlines()[1:] == ["Person: Oren Vask", "Place: Dover"]
    dialog.form.remove_buttons["lines", 1].click()
    wait_until(lambda: dialog.settled)
    assert dialog.illustration.text().splitlines()[1:] == ["Person: Oren Vask"]
    dialog.reject()


def test_definitions_come_from_the_folder_that_the_form_names(studio):
    definitions = studio.folder / "ours" / "definitions"
    definitions.mkdir(parents=True)
    (definitions / "product.toml").write_text('title = "Our product"\ntokens = ["item"]\n')
    dialog = parse_form(studio, column="Name", definition="name")
    assert "Our product" not in choices(dialog.form.editors["definition",])
    dialog.form.more.click()
    enter(dialog.form.editors["knowledge",].text, "ours")
    wait_until(lambda: dialog.settled)
    enter(dialog.form.editors["definition",], "Our product")
    dialog.accept()
    assert studio.job.node("parts").settings["definition"] == "product"
    assert studio.preview("parts").table["Name_item"][0].as_py() == "Oren Vask"


def test_keys_offer_the_columns_that_the_node_adds(studio):
    dialog = parse_form(studio, column="Name", definition="name")
    dialog.form.more.click()
    dialog.form.add_buttons["phonetic_keys",].click()
    wait_until(lambda: dialog.settled)
    assert {"City", "Name_family"} <= set(choices(dialog.form.editors["phonetic_keys", 0, "column"]))
    assert choices(dialog.form.editors["column",]) == ["", "Name", "City"]
    dialog.reject()
