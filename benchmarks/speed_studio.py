"""The studio's requests for `speed.py`, at the server, with 20 samples and with 200."""

import resource
import shutil
import statistics
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from fastapi.testclient import TestClient
from threadpoolctl import threadpool_limits

from zihand.characters.reference import reference
from zihand.formats import hand
from zihand.studio.app import create_app

PREVIEW = "春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。"


def timings(count: int) -> dict[str, float]:
    """The median CPU-seconds of each request; for a job, until it is done."""
    Path("out").mkdir(exist_ok=True)
    (path := Path(f"out/{count}.hand")).write_bytes(hand.encode(hand.load(Path("1.hand"))[:count]))
    shutil.rmtree(path.with_name(f".{path.name}.studio"), ignore_errors=True)
    seconds = defaultdict[str, list[float]](list)

    def ask(name: str, key: object = "", job: str = "", **options: Any) -> Any:
        (method, route, *_), start = name.split(), time.process_time()
        response = client.request(method, "/api" + route.format(key=key), **options).raise_for_status()
        answer = response.json() if "json" in response.headers["content-type"] else None
        while job and (status := client.get("/api/state").json()["jobs"][job])["state"] != "done":
            assert status["state"] != "failed", status
            time.sleep(0.5)
        seconds[name].append(time.process_time() - start)
        return answer

    with threadpool_limits(1), TestClient(create_app(path, ["testserver"])) as client:
        for turn in range(7):
            char = ask("GET /next")["chars"][0]
            strokes = [np.insert(line * 800 + 100, 2, 0.5, axis=1).tolist() for line in reference()[char].medians]
            ask("POST /recognize", json={"strokes": strokes})
            key = ask("POST /samples", json={"label": char, "strokes": strokes})["key"]
            ask("GET /state")
            ask("POST /glyphs after a sample", json={"text": PREVIEW})
            ask("POST /glyphs after a slider", json={"text": PREVIEW, "neatness": 0.3, "weight": 1.2})
            ask("GET /samples/{key}.png", key)
            ask("PUT /samples/{key}", key, json={"label": char})
            ask("DELETE /samples/{key}", key)
            ask("POST /undo")
            stamp = ask("POST /versions", json={"char": "晓"})["stamp"]
            ask("POST /chosen", json={"char": "晓", "version": 0, "stamp": stamp})
            ask("GET /sheet")
            ask("PATCH /settings", json={"letter": PREVIEW, "seed": turn})
            ask("POST /letter/preview")
        client.patch("/api/settings", json={"letter": Path("text1.txt").read_text("utf-8")})
        for kind in ("letter", "proof", "font"):
            ask(f"POST /{kind}", job=kind)
        ask("GET /made/font")
        ask("POST /uploads/photos", job="photo-1", files={"file": ("a.jpg", Path("sheets1/0.jpg").read_bytes())})
    return {name: statistics.median(some) for name, some in seconds.items()}


if __name__ == "__main__":
    few, many = timings(20), timings(200)
    print("\n| Request | 20 samples | 200 |\n| --- | --- | --- |")
    for name in few:
        print(f"| `{name}` | {few[name] * 1e3:,.0f} ms | {many[name] * 1e3:,.0f} ms |")
    print(f"\nThe server's peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:,.0f} MB\n")
