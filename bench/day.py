#!/usr/bin/python3
"""A day of live programme: 30,000 made-up tracks of 2,890 people, fed straight to the recorder.

Prints memory, the time of each snapshot, the last hour against the first, and how long the page
takes to open. A pooling layer stands in for the embedding network, whose cost for a track does not
depend on the cast. Needs 1 GB in the temporary folder.
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from measure import BUILD, ROOT, read_cast, run

HOURS = 24
NETWORK = """<net name="cells" version="11"><layers>
<layer id="0" name="in" type="Parameter" version="opset1">
<data shape="1,3,128,128" element_type="f32"/>
<output><port id="0" precision="FP32" names="in">{picture}</port></output></layer>
<layer id="1" name="pool" type="AvgPool" version="opset1">
<data kernel="14,14" strides="14,14" pads_begin="0,0" pads_end="0,0" exclude-pad="true"/>
<input><port id="0">{picture}</port></input>
<output><port id="1" precision="FP32" names="out">{cells}</port></output></layer>
<layer id="2" name="out" type="Result" version="opset1">
<input><port id="0">{cells}</port></input></layer></layers>
<edges><edge from-layer="0" from-port="0" to-layer="1" to-port="0"/>
<edge from-layer="1" from-port="1" to-layer="2" to-port="0"/></edges></net>
""".format(
    picture="<dim>1</dim><dim>3</dim><dim>128</dim><dim>128</dim>",
    cells="<dim>1</dim><dim>3</dim><dim>9</dim><dim>9</dim>",
)
DESCRIPTION = """[embedder]
network=cells.xml
size=128
channels=bgr
mean=127
scale=1
dimensions=243
threshold=0.36
"""


def page_seconds(page: Path) -> float:
    """From asking for the page to its first frame on the screen."""
    sys.path.insert(0, str(ROOT / "tests"))
    from test_page import open_browser

    with open_browser() as browser:
        started = time.monotonic()
        browser.get(page.as_uri())
        browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        return time.monotonic() - started


def measure(scratch: Path) -> None:
    (scratch / "cells.xml").write_text(NETWORK)
    (scratch / "cells.bin").write_bytes(bytes(4))
    (scratch / "cells.ini").write_text(DESCRIPTION)
    cast = scratch / "day.cast"
    output = run(BUILD / "bench" / "day-feed", cast, scratch / "cells.ini", HOURS)

    print("stage     hour  wall s   CPU s  resident MB  peak MB")
    for before, now in pairwise(map(json.loads, output.splitlines())):
        print(
            f"{now['stage']:9} {now['hour']:4} {now['wall'] - before['wall']:7.2f}"
            f" {now['cpu'] - before['cpu']:7.2f} {now['resident_kb'] / 1024:12.0f}"
            f" {now['peak_kb'] / 1024:8.0f}"
        )
    print(f"{len(read_cast(cast)['people'])} people", flush=True)
    subprocess.run(["du", "-m", "cast.db", "faces.csv", "index.html"], cwd=cast, check=True)
    print(f"the page opens in {page_seconds(cast / 'index.html'):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder))
