"""Windows' way to end a process with ours: a job that is killed when its last handle closes."""

import sys

if sys.platform == "win32":
    import _winapi
    import ctypes
    from collections.abc import Iterable, Iterator
    from contextlib import ExitStack, contextmanager
    from ctypes import wintypes

    _EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    @contextmanager
    def tied_to_us(pid: int, handles: Iterable[int]) -> Iterator[None]:
        """The process is killed when the block or our own process ends. It holds copies of `handles` until then."""
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = wintypes.HANDLE
        with ExitStack() as opened:
            job = _checked(kernel.CreateJobObjectW(None, None))
            opened.callback(_winapi.CloseHandle, job)
            process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
            opened.callback(_winapi.CloseHandle, process)
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            size = ctypes.sizeof(limits)
            _checked(kernel.SetInformationJobObject(wintypes.HANDLE(job), _EXTENDED_LIMITS, ctypes.byref(limits), size))
            _checked(kernel.AssignProcessToJobObject(wintypes.HANDLE(job), wintypes.HANDLE(process)))
            for each in handles:
                _winapi.DuplicateHandle(
                    _winapi.GetCurrentProcess(), each, process, 0, False, _winapi.DUPLICATE_SAME_ACCESS
                )
            yield

    def _checked(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result
