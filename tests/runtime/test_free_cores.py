from types import SimpleNamespace

import pytest
import torch

from tomds.runtime import free_cores


@pytest.fixture
def machine(monkeypatch):
    """Eight cores, of which this process may use the first four, with four threads."""
    state = SimpleNamespace(wall=0.0, own=0.0, busy=[0.0] * 8)
    monkeypatch.setattr(
        free_cores, "time", SimpleNamespace(monotonic=lambda: state.wall, process_time=lambda: state.own)
    )
    system = SimpleNamespace(
        cpu_times=lambda percpu: [SimpleNamespace(user=seconds, system=0) for seconds in state.busy],
        Process=lambda: SimpleNamespace(cpu_affinity=lambda: [0, 1, 2, 3]),
    )
    monkeypatch.setattr(free_cores, "psutil", system)
    cores, threads = free_cores.FreeCores(), torch.get_num_threads()

    def threads_after(own, idle, seconds=1):
        state.wall, state.own = state.wall + seconds, state.own + own * seconds
        state.busy = [total + seconds * (1 - idle / 4 * (core < 4)) for core, total in enumerate(state.busy)]
        with cores.only():
            return torch.get_num_threads()

    torch.set_num_threads(4)
    yield threads_after
    torch.set_num_threads(threads)


def test_threads_follow_the_cores_that_others_leave(machine):
    assert machine(own=1, idle=2.9) == 4
    assert machine(own=3.4, idle=0) == 3
    assert machine(own=0.2, idle=0) == 1
    assert torch.get_num_threads() == 4
    assert machine(own=1, idle=3, seconds=0.01) == 1  # too short to tell
    assert machine(own=1, idle=3) == 4


def test_the_callers_setting_is_a_ceiling(machine):
    torch.set_num_threads(2)
    assert machine(own=1, idle=3) == 2
