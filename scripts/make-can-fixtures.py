"""Writes a seeded DBC file, frames, and what canmatrix decodes from them, for test/ingest/can.test.js."""
import json
import math
import random
from pathlib import Path

import canmatrix.formats

random.seed(1)


def signal(name, size, multiplexing="", length=None, floating=False):
    length = length or random.choice([1, 2, 3, 7, 8, 9, 12, 16, 17, 24, 31, 32, 33, 48, 52])
    length = min(length, 8 * size)
    first = random.randrange(8 * size - length + 1)
    big_endian = random.random() < 0.5
    start = 8 * (first // 8) + 7 - first % 8 if big_endian else first
    sign = "+" if "M" in multiplexing or (random.random() < 0.5 and not floating) else "-"
    scale = "(1,0)" if "M" in multiplexing else f"({random.choice([1, 0.1, -0.25, 1e-3])},{random.choice([0, -40, 7.5])})"
    return f' SG_ {name} {multiplexing} : {start}|{length}@{int(not big_endian)}{sign} {scale} [0|0] "" X'


lines, notes = ['VERSION ""', "NS_ :", "BS_:", "BU_: X"], []
for number in range(24):
    size = random.choice([2, 5, 8, 8, 8, 24, 64]) if number % 4 < 2 else 8
    frame_id = 100 + number if number % 2 else 2**31 + 0x18FE0000 + number
    lines.append(f"BO_ {frame_id} M{number}: {size} X")
    lines += [signal(f"S{index}", size) for index in range(5)]
    if number % 4 == 2:
        lines += [signal("Page", size, "M", 1), signal("OnZero", size, "m0"), signal("OnOne", size, "m1")]
    if number % 8 == 3:
        lines += [signal("Single", size, length=32, floating=True), signal("Double", size, length=64, floating=True)]
        notes += [f"SIG_VALTYPE_ {frame_id} Single : 1;", f"SIG_VALTYPE_ {frame_id} Double : 2;"]
    if number % 8 == 7:
        lines += [signal("Page", size, "M", 1), signal("Part", size, "m1M", 2), signal("Flat", size, "m0"), signal("Low", size, "m0"), signal("High", size, "m3")]
        ranges = {"Part": "Page 1-1", "Flat": "Page 0-0", "Low": "Part 0-2", "High": "Part 3-3"}
        notes += [f"SG_MUL_VAL_ {frame_id} {name} {rule};" for name, rule in ranges.items()]

text = "\n".join(lines + [""] + notes) + "\n"
frames = []
for message in canmatrix.formats.loads_flat(text, "dbc").frames:
    for _ in range(8):
        data = random.randbytes(message.size)
        values = {name: float(decoded.phys_value) for name, decoded in message.decode(data).items()}
        if all(map(math.isfinite, values.values())):
            frames.append({"message": message.name, "data": data.hex(), "values": values})

target = Path(__file__).parent.parent / "test/fixtures/can-peer.json"
target.write_text(json.dumps({"dbc": text, "frames": frames}, separators=(",", ":")) + "\n")
