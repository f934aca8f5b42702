import subprocess
import sys

STEPS = """
import os, threading
from cutline.core.pulse import has_moved, pulse_on_input, unhurried
pulse_on_input()
seen = [has_moved()]
os.listdir()
seen += [has_moved(), has_moved()]
(watcher := threading.Thread(target=os.listdir)).start()
watcher.join()
seen += [has_moved()]
with unhurried():
    seen += [has_moved(), has_moved()]
print(seen + [has_moved(), has_moved()])
"""


def test_only_the_working_threads_input_and_its_waits_count_as_progress():
    """In a process of its own, since the hook cannot be removed."""
    done = subprocess.run([sys.executable, "-c", STEPS], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == str([False, True, False, False, True, True, True, False])
