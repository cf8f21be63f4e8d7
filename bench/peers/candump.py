"""Times cantools on a candump log, reading each line and decoding the messages that it knows: candump.py LOG DBC."""
import json
import sys
import time

import cantools

database = (getattr(cantools, "database", None) or cantools.db).load_file(sys.argv[2])
messages = {message.frame_id: message for message in database.messages}

start = time.perf_counter()
for line in open(sys.argv[1]):
    stamp, _, frame = line.split()
    frame_id, data = frame.split("#")
    message = messages.get(int(frame_id, 16))
    if message:
        float(stamp[1:-1]), message.decode(bytes.fromhex(data))
print(json.dumps({"seconds": time.perf_counter() - start}))
