"""Sum up JUnit reports in one line. A report that is missing counts as a failure.

usage: count_tests.py REPORT.xml... [MESON_LOG.json]
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree


def crashes(meson_log: str) -> list[str]:
    """Meson's JUnit report has only the cases that a program lived to tell of."""
    programs = map(json.loads, Path(meson_log).read_text(encoding="utf-8").splitlines())
    failed = (p for p in programs if p["result"] not in ("OK", "SKIP", "EXPECTEDFAIL"))
    return ["failed" for program in failed if "\nnot ok" not in program["stdout"]]


def outcomes(report: str) -> Iterator[str]:
    try:
        if report.endswith(".json"):
            yield from crashes(report)
            return
        cases = ElementTree.parse(report).iter("testcase")
    except (OSError, ElementTree.ParseError) as error:
        print(f"The tests left no report in {report}: {error}", file=sys.stderr)
        yield "failed"
        return
    for case in cases:
        marks = {child.tag for child in case}
        if marks & {"failure", "error"}:
            yield "failed"
        else:
            yield "skipped" if "skipped" in marks else "passed"


if __name__ == "__main__":
    count = Counter(outcome for report in sys.argv[1:] for outcome in outcomes(report))
    skipped = f", {count['skipped']} skipped" if count["skipped"] else ""
    print(f"{count['passed']} passed, {count['failed']} failed{skipped}")
    sys.exit(count["failed"] > 0)
