"""Stands in for a long run. It is apart from the tests because the worker has to import it."""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from dfarchitect.designer.worker.protocol import Request, Staged
from dfarchitect.staging import Staging


@dataclass
class StageAndHang(Request):
    output: Path
    obliging: bool

    def perform(self, task):
        with Staging(lambda path: task.tell(Staged(path))) as staging, tempfile.TemporaryDirectory() as spill:
            staging.stage(self.output).write_text("half")
            task.tell(Path(spill))
            while True:
                time.sleep(0.01)
                if self.obliging:
                    task.cancellation.check()


@dataclass
class HangAmongRenames(Request):
    outputs: list[Path]

    def perform(self, task):
        def rename_and_hang(file, target):
            file.rename(target)
            task.tell(target)
            time.sleep(600)

        with Staging(lambda path: task.tell(Staged(path))) as staging:
            for output in self.outputs:
                staging.stage(output).write_text("new")
            Path.replace = rename_and_hang
            staging.commit()
