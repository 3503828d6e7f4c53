"""Fill in the manual page from the command's --help, so that each option is described once.

usage: make_manual.py COMMAND TEMPLATE
"""

import re
import subprocess
import sys
from pathlib import Path

OPTION = re.compile(r"^  ((?:-\w, )?--\S+) +(.*)$", re.MULTILINE)
VERB = re.compile(r"^  ([a-z]+) +[A-Z]", re.MULTILINE)
COMMON_OPTIONS = ("-h, --help", "--json", "--version")


def ask(*command: str) -> str:
    return subprocess.check_output(command, encoding="utf-8")


def escape(text: str) -> str:
    return r"\&" + text.strip().replace("\\", r"\e").replace("-", r"\-").replace("…", "...")


def describe(help_text: str, skipped: tuple[str, ...] = ()) -> str:
    """The summary and the options. In GLib's help, the summary lies between usage and options."""
    summary = help_text.split("\n\n", 1)[1].split("Help Options:")[0].split("Verbs (")[0]
    lines = [escape(line) if line else ".PP" for line in summary.strip().splitlines()]
    for option, meaning in OPTION.findall(help_text):
        if option not in skipped:
            lines += [".TP", f".B {escape(option)}", escape(meaning)]
    return "\n".join(lines)


def describe_verb(command: str, verb: str) -> str:
    help_text = ask(command, verb, "--help")
    usage = help_text.splitlines()[1]
    return f".SS {escape(usage)}\n{describe(help_text, COMMON_OPTIONS)}"


def main(command: str, template: str) -> None:
    help_text = ask(command, "--help")
    verbs = VERB.findall(help_text.split("Verbs (")[1])
    page = Path(template).read_text(encoding="utf-8")
    page = page.replace("@VERSION@", ask(command, "--version").strip())
    page = page.replace("@MAIN@", describe(help_text))
    page = page.replace("@VERBS@", "\n".join(describe_verb(command, verb) for verb in verbs))
    sys.stdout.buffer.write(page.encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
