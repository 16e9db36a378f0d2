"""Runs the manual's commands in the working folder, and compares what they print with what it shows."""

import argparse
import http.client
import importlib.util
import io
import re
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path

from dfarchitect.cli.main import _command_parser, main
from tests.manual.pages import ROOT

SHOWN_FOLDER = "/home/ada/examples"
# A command is left unrun only if its comment starts with one of these, and it is that kind of command.
REASONS = {
    "installs software": r"(python -m )?(pip|pipx|uv) (install|tool|sync) ",
    "a benchmark": r"uv run python (-m )?benchmarks[./]",
    "runs the tests": r"(\w+=\S+ )*(python -m )?uv run pytest\b",
    "opens a window": r"(python -m uv run )?dfarchitect( --example( \w+)?| \S+\.dfjob)?$",
    "needs a server elsewhere": r"dask |dfarchitect (connections (add|test|remove)|.* --(scheduler \w+://|host ))",
}


def commands_in(block):
    """Each command with its reason, if any, and the output shown. A reason on a line of its own holds to the end."""
    text = block.text.replace("\\\n", " ")
    entries = re.split(r"^\$ ", text, flags=re.M) if block.language == "console" else ["", *text.splitlines()]
    assert not entries[0], "A console block starts with '$ '."
    standing = None
    for entry in entries[1:]:
        line, _, shown = entry.partition("\n")
        command, comment = re.fullmatch(r"(.*?)\s*(?:(?<!\S)# (.*))?", line).groups("")
        reason = next((reason for reason in REASONS if comment.lower().startswith(reason)), standing)
        if command:
            yield command.strip(), reason, shown
        else:
            standing = reason


def fits(shown, printed):
    """An ellipsis stands for any text, and a line of one for any lines."""
    shown = "".join(f"{line.rstrip()}\n" for line in shown.splitlines())
    pattern = re.sub(r"(?m)^…\\\n", r"(?:.*\\n)*", re.escape(shown)).replace("…", ".*")
    return re.fullmatch(pattern, "".join(f"{line.rstrip()}\n" for line in printed.splitlines())) is not None


def require_known_files(command):
    """The benchmarks, tests and tools that a command names exist."""
    for name in re.findall(r"(?<![\w/])(?:benchmarks|tests|tools)(?:/[\w./]+)|(?<=-m )benchmarks\.[\w.]+", command):
        path = ROOT / (name if "/" in name else name.replace(".", "/"))
        assert path.exists() or path.with_suffix(".py").exists(), f"There is no {name}."


def dfarchitect(*words):
    """The status, the standard output, and that among the messages as on a terminal."""
    screen = io.BytesIO()

    class Output(io.BytesIO):
        def write(self, data):
            screen.write(data)
            return super().write(data)

    output, messages = (io.TextIOWrapper(one, encoding="utf-8", write_through=True) for one in (Output(), screen))
    handler = signal.getsignal(signal.SIGTERM)
    try:
        with redirect_stdout(output), redirect_stderr(messages):
            status = main(words)
    except SystemExit as stop:
        status = stop.code
    finally:
        signal.signal(signal.SIGTERM, handler)
    return status, output.buffer.getvalue(), screen.getvalue().decode().replace(str(Path.cwd()), SHOWN_FOLDER)


class Shell(ExitStack):
    def __init__(self):
        super().__init__()
        self.printed = ""
        self.lacking = set()
        self._ports = {}

    def follow(self, block):
        for command, reason, shown in commands_in(block):
            if reason:
                assert not shown, "The output of a command that is not run cannot be checked."
                self._check_unrun(command, reason)
            elif "--scheduler local" in command and not importlib.util.find_spec("distributed"):
                self.lacking.add("Dask")
            else:
                status = self.run(command)
                assert bool(status) == ("error:" in shown), f"{command}\nended with {status}:\n{self.printed}"
                assert not shown or fits(shown, self.printed), f"{command}\nprints:\n{self.printed}"

    def run(self, command):
        for reason, kind in REASONS.items():
            assert not re.match(kind, command), f"Give this its reason: {command}  # {reason}"
        match shlex.split(command):
            case ["dfarchitect", "serve", *words]:
                self._serve(words)
            case ["dfarchitect", *words, ">", target]:
                status, output, self.printed = dfarchitect(*words)
                Path(target).write_bytes(output)
                return status
            case ["dfarchitect", *words]:
                status, _, self.printed = dfarchitect(*words)
                return status
            case ["cat", name]:
                self.printed = Path(name).read_text(encoding="utf-8-sig")
            case ["curl", *words]:
                self._curl(words)
            case _:
                raise AssertionError(f"The tests cannot run this, and it gives no reason: {command}")
        return 0

    @staticmethod
    def _check_unrun(command, reason):
        for part in command.split(" && "):
            assert any(re.match(kind, part) for kind in REASONS.values()), f"This can be run: {part}"
        assert any(re.match(REASONS[reason], part) for part in command.split(" && ")), f"Not '{reason}': {command}"
        require_known_files(command)
        program, *words = shlex.split(command)
        if program == "dfarchitect" and reason != "opens a window":
            _command_parser()[0].parse_args(words)

    def _serve(self, words):
        """On a free port of the loopback interface, which stands in for the port that the page names."""
        command = [Path(sys.executable).with_name("dfarchitect"), "serve", *words, "--port", "0"]
        server = self.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        self.callback(server.terminate)
        named, self.printed = _command_parser()[0].parse_args(["serve", *words]).port, ""
        for line in server.stderr:
            self.printed += re.sub(r"(?<=127\.0\.0\.1:)\d+", str(named), line)
            if found := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                self._ports[named] = int(found[1])
                return
        raise AssertionError(f"The service did not start:\n{self.printed}")

    def _curl(self, words):
        parser = argparse.ArgumentParser(prog="curl")
        parser.add_argument("url")
        parser.add_argument("-H", dest="headers", action="append", default=[])
        parser.add_argument("-d", dest="body")
        call = parser.parse_args(words)
        url = re.fullmatch(r"http://127\.0\.0\.1:(\d+)(/.*)", call.url)
        assert url and int(url[1]) in self._ports, f"The page has started no server at {call.url}."
        connection = http.client.HTTPConnection("127.0.0.1", self._ports[int(url[1])], timeout=60)
        self.callback(connection.close)
        headers = dict(header.split(": ", 1) for header in call.headers)
        connection.request("POST" if call.body else "GET", url[2], call.body and call.body.encode(), headers)
        answer = connection.getresponse()
        self.printed = answer.read().decode()
        assert answer.status == 200, self.printed
