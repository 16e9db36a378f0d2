"""Dialogs that add an unknown word or an unhandled pattern to the user's knowledge."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QScrollArea, QVBoxLayout, QWidget

from dfarchitect.designer.knowledge.lessons import AddPattern, AddWord, AdviseOnPattern, AdviseOnWord, Lesson, Subject
from dfarchitect.designer.plain_text import ElidedLabel, label, one_line
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.protocol import Ended
from qkb.own.pattern_lessons import PatternAdvice
from qkb.own.word_lessons import Shelf, WordAdvice

_WIDTH, _TALLEST_FORM = 480, 360


class LessonDialog(QDialog):
    """It is accepted once the entry has been saved."""

    def __init__(self, parent: QWidget, worker: Worker, question: Lesson, heading: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.subject, self._worker = question.subject, worker
        self._adding = self._gone = False
        self.heading, self.problem = label(one_line(heading), "title", wrap=True), label(role="error", wrap=True)
        self.explanation = label("Looking it up…", "help", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add = self.buttons.addButton("&Add", QDialogButtonBox.ButtonRole.AcceptRole)
        # While Add is disabled Cancel has the focus, and would take over the Enter key.
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.add.setDefault(True)
        self.add.setEnabled(False)
        self._fields = QScrollArea(widgetResizable=True)
        self._fields.setFrameShape(QScrollArea.Shape.NoFrame)
        where = ElidedLabel("help")
        where.set_text(
            f"Saved in the {'' if self.subject.folder.exists() else 'new '}folder {self.subject.folder.name}"
        )
        layout = QVBoxLayout(self)
        example = label(f"As in: {one_line(self.subject.example)}", wrap=True)
        for part in (self.heading, example, self._fields, self.explanation, where, self.problem, self.buttons):
            layout.addWidget(part)
        self._fields.hide()
        self.problem.hide()
        self.setFixedWidth(_WIDTH)
        self.buttons.accepted.connect(self._submit)
        self.buttons.rejected.connect(self.reject)
        worker.submit(question, self._on_advice)

    def reject(self) -> None:
        if not self._adding:  # The entry is being saved, and the job must hear of it.
            super().reject()

    def done(self, result: int) -> None:
        self._gone = True
        super().done(result)

    def _offer(self, advice: object) -> None:
        raise NotImplementedError

    def _lesson(self) -> Lesson:
        raise NotImplementedError

    def _show_fields(self, fields: list[tuple[str, QComboBox]]) -> None:
        page = QWidget()
        form = QFormLayout(page)
        form.setContentsMargins(0, 6, 0, 6)
        for name, box in fields:
            caption = ElidedLabel()
            caption.set_text(name)
            caption.setMinimumWidth(min(caption.sizeHint().width(), _WIDTH // 2))
            caption.setMaximumWidth(_WIDTH // 2)
            box.setAccessibleName(name)
            box.setMaxVisibleItems(20)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            form.addRow(caption, box)
            box.show()
        self._fields.setWidget(page)
        self._fields.setFixedHeight(min(page.sizeHint().height(), _TALLEST_FORM))
        self._fields.show()
        self.add.setEnabled(True)
        fields[0][1].setFocus()

    def _submit(self) -> None:
        self._adding = True
        self.add.setEnabled(False)
        self._worker.submit(self._lesson(), self._on_added)

    def _on_advice(self, message: object) -> None:
        if not (self._gone or self._adding):
            self._show_end(message) if isinstance(message, Ended) else self._offer(message)

    def _on_added(self, message: object) -> None:
        if isinstance(message, Ended):
            self._adding = False
            self._show_end(message) if message.problems else self.accept()

    def _show_end(self, message: Ended) -> None:
        self.problem.setText("\n".join(problem.message for problem in message.problems))
        self.problem.setVisible(bool(message.problems))
        self.explanation.setVisible(not self._fields.isHidden())
        self.add.setEnabled(not self._fields.isHidden())
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))


class WordDialog(LessonDialog):
    def __init__(self, parent: QWidget, worker: Worker, subject: Subject, word: str) -> None:
        super().__init__(parent, worker, AdviseOnWord(subject, word), word)
        self.setWindowTitle("Add Word")
        self._word = word
        self.classes, self.standard = QComboBox(self, visible=False), QComboBox(self, visible=False, editable=True)
        self.standard.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.standard.setCompleter(None)  # type: ignore[arg-type]  # It would turn a new Kiln into a listed KILNS.

    def _offer(self, advice: object) -> None:
        assert isinstance(advice, WordAdvice)
        self._advice = advice
        self.classes.addItems([f"{shelf.kind}  –  {shelf.meaning}" for shelf in advice.shelves])
        self.classes.setCurrentIndex(advice.shelves.index(advice.shelf))
        self._list_standards()
        self.classes.currentIndexChanged.connect(self._list_standards)
        self.explanation.setText("If it is another spelling of a listed word, choose that as its standard form.")
        self._show_fields([("Class", self.classes), ("Standard form", self.standard)])

    @property
    def _shelf(self) -> Shelf:
        return self._advice.shelves[self.classes.currentIndex()]

    def _list_standards(self) -> None:
        advice, shelf = self._advice, self._shelf
        self.standard.clear()
        self.standard.addItems([advice.as_new, *shelf.standards])
        self.standard.setCurrentIndex(self.standard.findText(advice.standard) if shelf == advice.shelf else 0)

    def _lesson(self) -> Lesson:
        return AddWord(self.subject, self._word, self._shelf, self.standard.currentText())


class PatternDialog(LessonDialog):
    def __init__(self, parent: QWidget, worker: Worker, subject: Subject, pattern: str) -> None:
        super().__init__(parent, worker, AdviseOnPattern(subject), f"Pattern {pattern}")
        self.setWindowTitle("Add Pattern")
        self.tokens: list[QComboBox] = []

    def _offer(self, advice: object) -> None:
        assert isinstance(advice, PatternAdvice)
        self._pattern = advice.pattern
        self.heading.setText(f"Pattern {advice.pattern}")
        for word in advice.words:
            self.tokens.append(box := QComboBox())
            box.addItems(advice.tokens)
            box.setCurrentText(word.token)
        self.explanation.setText("Every value of this pattern will give its words to these tokens.")
        captions = (word.text for word in advice.words)
        self._show_fields(list(zip(captions, self.tokens, strict=True)))

    def _lesson(self) -> Lesson:
        return AddPattern(self.subject, self._pattern, tuple(box.currentText() for box in self.tokens))
