"""Open a network in ONNX Runtime."""

import os
from pathlib import Path
from typing import Any


def open_session(file: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    threads, options = os.environ.get("OMP_NUM_THREADS", ""), onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.log_severity_level = 4
    options.enable_cpu_mem_arena = False  # Each network would keep its largest batch's memory.
    # A network's threads would spin while another works, and take the cores from it.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
