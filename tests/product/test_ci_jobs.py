"""The GitHub action, and the manual's jobs for GitHub and GitLab."""

import json
import re
import sys

import pytest
import yaml
from scenes import CALLEE, CALLER, TRIPLE, faulty, here, write  # noqa: F401
from services import ACTION, MANUAL, GitHub, GitLab, documented
from support import ROOT, run_tool, sample_size

NOTE = TRIPLE + "define void @noted(ptr sret(i8) %marker) { ret void }\n"
MENDED = CALLER.replace("zeroext", "signext")


def program(folder, app=CALLER):
    return {f"{folder}/app.ll": app, f"{folder}/lib.ll": CALLEE, f"{folder}/note.ll": NOTE}


@pytest.fixture
def github(tmp_path):
    return GitHub(tmp_path)


def test_actionlint_accepts_the_action_and_the_manuals_workflows(here):  # noqa: F811
    run_tool("git", "init")
    write("action/action.yml", (ROOT / "action.yml").read_text())
    workflows = [each for each in MANUAL if "\njobs:" in each]
    for number, text in enumerate(workflows):
        write(f".github/workflows/{number}.yml", re.sub(r"OWNER/attrlint@\S+", "./action", text))
    # actionlint reads an action's inputs but not its steps, so they go in a workflow as well.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    write(".github/workflows/steps.yml", yaml.safe_dump(steps))
    done = run_tool("actionlint", check=False)
    assert workflows and (done.returncode, done.stdout) == (0, "")


def test_the_jobs_have_what_github_requires():
    """Earlier major versions run on Node 20, which GitHub has deprecated."""
    least = {"checkout": 5, "cache": 5, "upload-artifact": 6, "download-artifact": 7}
    text = "".join([(ROOT / "action.yml").read_text(), *MANUAL])
    used = re.findall(r"actions/([\w-]+)[\w/]*@v(\d+)", text)
    assert {name for name, _ in used} == set(least)
    assert all(int(version) >= least[name] for name, version in used)
    # In a private repository, upload-sarif reads the workflow's run.
    assert documented("upload-sarif")["jobs"]["attrlint"]["permissions"]["actions"] == "read"


def test_the_actions_inputs_stay_text(github):
    checkout = github.checkout({"my ir/$(app).ll": CALLER, "lib.ll": CALLEE})
    installs = sample_size(quick=False, full=True)
    assert github.action(checkout, installs=installs, python=sys.executable).returncode == 1
    assert github.action(checkout, args="--no-link").returncode == 0
    done = github.action(
        checkout, paths="my ir/$(app).ll\r\n\n lib.ll\n", args="--no-cache\n-j \t1"
    )
    assert done.returncode == 1 and done.stdout.startswith("::error file=my ir/$(app).ll,line=4")
    done = github.action(checkout, args="--exit-zero", format="sarif", output="a b.sarif")
    assert done.returncode == 0 and '"level": "error"' in (checkout / "a b.sarif").read_text()


def test_the_action_leaves_notes_out_unless_asked(github):
    checkout = github.checkout(program("build"))
    quiet, whole = (github.action(checkout, args=args).stdout for args in ("", "--show-notes"))
    assert "::notice" in whole and "::notice" not in quiet and "Left out" in quiet


def test_the_action_carries_the_cache_to_another_checkout_even_after_findings(github):
    job = documented("cmake")["jobs"]["attrlint"]
    assert github.job(job, github.checkout(program("build"))).returncode == 1
    done = github.job(job, github.checkout(program("build", MENDED)), commit="second")
    assert (done.returncode, github.reused(), len(github.caches)) == (0, 2, 2)


def test_the_action_can_do_without_the_cache(github):
    assert github.action(github.checkout(program("build")), cache="false").returncode == 1
    assert github.caches == {}


def test_one_run_annotates_feeds_code_scanning_and_writes_the_audit(github):
    checkout = github.checkout(program("target/x86_64-unknown-linux-gnu"))
    done = github.job(documented("upload-sarif")["jobs"]["attrlint"], checkout)
    assert done.returncode == 1 and done.stdout.startswith("::error file=target/")
    [sarif] = json.loads(github.artifacts["code scanning"].read_text())["runs"]
    assert [each["level"] for each in sarif["results"]] == ["error"]
    assert "audit: failed" in github.artifacts["audit"].read_text()


@pytest.mark.parametrize(("app", "status"), [(CALLER, 1), (MENDED, 0)], ids=["wrong", "right"])
def test_shards_join_through_snapshots(github, app, status):
    jobs, parts = documented("merge-multiple")["jobs"], {"engine": CALLEE, "editor": app}
    for part in jobs["shard"]["strategy"]["matrix"]["part"]:
        checkout = github.checkout({f"build/{part}/a.ll": parts[part]})
        assert github.job(jobs["shard"], checkout, part=part).returncode == 0
    done = github.job(jobs["join"], github.checkout({}))
    assert done.returncode == status and "Linked: 1 of 1 declaration" in done.stdout
    assert done.stdout.count("::error file=snapshots/editor.json") == status
    waived = {"attrlint.toml": '[[allow]]\nrule = "abi"\nsymbol = "widen"\nreason = "small"'}
    assert github.job(jobs["join"], github.checkout(waived)).returncode == 0


def test_a_fault_within_a_shard_fails_it_at_its_line(github):
    job, checkout = documented("merge-multiple")["jobs"]["shard"], {"build/engine/a.ll": faulty()}
    done = github.job(job, github.checkout(checkout), part="engine")
    assert done.returncode == 1 and "file=build/engine/a.ll,line=4" in done.stdout


def test_the_gitlab_job_checks_once_writes_its_reports_and_keeps_the_cache(tmp_path):
    gitlab, job = GitLab(tmp_path), documented("codequality")["attrlint"]
    done = gitlab.job(job, checkout := gitlab.checkout(program("build")))
    assert (done.returncode, len(job["script"])) == (1, 1) and "error[" in done.stdout
    for report in job["artifacts"]["reports"].values():
        text = (checkout / report).read_text()
        assert "mismatched-extension" in text and "fast-isel" not in text
    done = gitlab.job(job, gitlab.checkout(program("build", MENDED)))
    assert (done.returncode, gitlab.reused()) == (0, 2)
