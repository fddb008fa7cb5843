"""Opening the window, or saying what the system lacks for it."""

import ctypes
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from algorithms.core.messages import Message, PukekoError
from workbench.system import check_display

_QUIET_MS = 3000


def main(arguments: Sequence[str]) -> int:
    if len(arguments) > 1 or any(word.startswith("-") for word in arguments):
        raise PukekoError(
            Message("“{text}” is not a command. Try pukeko --help.", text=" ".join(arguments))
        )
    check_display()
    # A starting worker would otherwise import a stray socket.py from the student's folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from algorithms.core.kernel_store import start_builder
    from workbench.widgets.views.figure import warm_up
    from workbench.window.application import Workbench

    if sys.platform == "win32":  # or the taskbar would show Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Pukeko")
    application = QApplication(sys.argv[:1])
    application.setDesktopFileName("pukeko")
    application.setApplicationName("Pukeko")
    application.setQuitOnLastWindowClosed(False)  # the work is saved first
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C
    workbench = Workbench()
    workbench.catch_errors()
    if sys.platform == "darwin":
        workbench.receive_files()
    workbench.finished.connect(application.exit)
    QTimer.singleShot(0, workbench, warm_up)
    QTimer.singleShot(_QUIET_MS, workbench, start_builder)
    for name in arguments:
        workbench.window.open_path(Path(name))
    return application.exec()
