"""The rig itself: every neutral move works on every host, and the sandbox keeps the machine out."""

import sys

import pytest

from support.hosts import RealHost, compact, edit, fail, hang, host_bin, on_hosts, read, say, shell, write


@on_hosts()
def test_a_host_makes_the_scripted_moves_and_resumes_after_compaction(project, host):
    real = RealHost(host, project)
    moves = shell("echo sum$((1+1))"), write("a.txt", "one\n"), edit("a.txt", "one", "two"), read("a.txt")
    run = real.run(shell("rolecast --version > version"), *moves, say("the last word"))
    assert run.exit_code == 0, run
    assert project.read("a.txt") == "two\n"
    assert project.read("version").startswith("rolecast ")
    assert "sum2" in run.results[1]
    assert "two" in run.results[-1]
    assert "the last word" in run.stdout

    resumed = real.run(compact(), shell("sleep 0.3"), shell("touch after"), resume=True)
    assert "sum2" in resumed.first
    assert any(not request.tools or "summary" in request.told.lower() for request in resumed.requests[1:])
    assert (project / "after").exists(), resumed


@on_hosts("codex")
def test_a_model_can_fail_and_hang(project, host):
    real = RealHost(host, project)
    assert real.run(fail()).exit_code == 1
    assert real.run(hang(), timeout=1).exit_code is None


@on_hosts("codex")
def test_the_sandbox_has_only_loopback_and_none_of_the_callers_variables(project, host, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "secret")
    look = "import os, socket; print(socket.if_nameindex(), os.environ.get('MY_TOKEN'), os.environ['HOME'])"
    run = RealHost(host, project).execute(sys.executable, "-c", look)
    assert "None" in run.stdout.split()
    assert run.stdout.endswith(f"{project.home.resolve()}\n")
    assert "eth" not in run.stdout
    assert "'lo'" in run.stdout


def test_without_the_hosts_a_test_skips_but_in_ci_it_fails(monkeypatch):
    monkeypatch.delenv("ROLECAST_HOST_BIN", raising=False)
    monkeypatch.delenv("CI", raising=False)
    with pytest.raises(pytest.skip.Exception):
        host_bin()
    monkeypatch.setenv("CI", "true")
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as stopped:
        host_bin()
    assert stopped.type is pytest.fail.Exception
