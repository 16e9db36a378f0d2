"""A small match, and its review screen worked by keyboard in the test's own process."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.memory.decisions import in_force
from dfarchitect.memory.file import Memory
from tests.designer.studio import node, wait_until

CUSTOMERS = """Id,Name,Phone
1,Oren Vask,100
2,Oren Vaske,100
3,Ada Vask,100
4,Ilse Brandt,200
5,<b>Ilse</b> &Brandt,200
6,Tova Machado,300
7,T. Machado,300
8,Tova Machado,301
"""


def customers_job(folder, **settings):
    (folder / "customers.csv").write_text(CUSTOMERS)
    return [
        node("read", "text_input", path="customers.csv"),
        node("groups", "cluster", "read", conditions=[["Phone"]], **{"key_column": "Id", **settings}),
    ]


def decided(path, topic="groups"):
    return sorted((d.verdict, d.record_1, d.record_2) for d, _, _ in in_force(Memory(path, topic)))


class Reviewer:
    def __init__(self, studio, node_id=None):
        self.studio, self.screen = studio, studio.tab.review.open(node_id)
        self.settle()

    @property
    def page(self):
        return self.screen.page

    def settle(self):
        window = self.studio.window
        wait_until(
            lambda: window.tab.checker.idle and self.page and not self.page.busy and window.tab.engine_worker.idle
        )
        wait_until(lambda: not self.page.why.asking.busy)
        self.screen.activateWindow()
        wait_until(self.screen.isActiveWindow)

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget(), key)
            QApplication.processEvents()

    def rerun(self):
        self.press("F5")
        self.settle()

    def search(self, text):
        self.press("Ctrl+F")
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press("Return")

    def shown(self):
        return [record.identity.record for record in self.page.sitting.records]

    def tags(self):
        return [" ".join(text for text, _ in side.tags) for side in self.page.case_view.grid.shown.sides]

    def states(self):
        view = self.page.lists.view
        return [view.entry(row).state.value for row in range(view.length)]

    def clusters(self):
        review = self.page.sitting.review
        return sorted([one.identity.record for one in review.members(n)] for n in range(review.cluster_count))

    def decided(self):
        return decided(self.screen.desk.memory.path, self.screen.desk.memory.topic)
