"""Enough of GitHub's and GitLab's runners to run the action and the manual's jobs."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

import yaml
from support import ROOT, tool

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
MANUAL = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.DOTALL)


def documented(marker):
    """The manual's first example that holds the marker."""
    return yaml.safe_load(next(each for each in MANUAL if marker in each))


def filled(text, context):
    return re.sub(r"\$\{\{ (\S+) }}", lambda name: context[name[1]], str(text))


def holds(condition, context):
    """Of the conditions that the action uses: comparisons joined by `&&`."""
    terms = condition.removeprefix("${{ ").removesuffix(" }}").split(" && ")
    compared = (term.split() for term in terms if term != "!cancelled()")
    return all((context[a] == b.strip("'")) == (sign == "==") for a, sign, b in compared)


def bash(script, folder, variables):
    inherited = {k: v for k, v in os.environ.items() if k != "ATTRLINT_NO_CACHE"}
    command = [tool("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    environment = inherited | {"XDG_CACHE_HOME": str(folder.parent / "home")} | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


class Service:
    """What outlives a job: caches and artifacts. The build's output stands in for its steps."""

    def __init__(self, folder):
        self.folder, self.caches, self.artifacts = folder, {}, {}
        # The files of the cache that was restored last, with their inodes.
        self.restored = {}

    def checkout(self, files):
        """A new one, at a path of its own."""
        root = self._new_folder() / "checkout"
        root.mkdir()
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return root

    def save(self, key, folder):
        self.caches[key] = shutil.copytree(folder, self._new_folder() / "saved")

    def restore(self, key, folder):
        shutil.copytree(self.caches[key], folder)
        entries = [each for each in Path(folder).rglob("?" * 64) if each.is_file()]
        for each in entries:
            os.utime(each, (0, 0))
        self.restored = {each: each.stat().st_ino for each in entries}

    def reused(self):
        """How many restored entries were read, which touches them, and not written anew."""
        found = ((each.stat(), inode) for each, inode in self.restored.items())
        return sum(status.st_mtime > 0 and status.st_ino == inode for status, inode in found)

    def _new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.folder))


class GitLab(Service):
    def job(self, job, checkout):
        known = {"CI_PROJECT_DIR": str(checkout), "CI_JOB_NAME_SLUG": "attrlint"}
        variables = {k: Template(v).substitute(known) for k, v in job["variables"].items()}
        variables["PATH"] = f"{Path(sys.prefix, 'bin')}:{os.environ['PATH']}"
        key, [path] = Template(job["cache"]["key"]).substitute(known), job["cache"]["paths"]
        if key in self.caches:
            self.restore(key, checkout / path)
        done = bash("\n".join(job["script"]), checkout, variables)
        if job["cache"].get("when") == "always" or not done.returncode:
            self.save(key, checkout / path)
        return done


class GitHub(Service):
    def job(self, job, checkout, commit="first", **matrix):
        """The last run of the action. After a failure, only steps with a condition run."""
        context, done = {f"matrix.{name}": value for name, value in matrix.items()}, None
        for step in job["steps"]:
            given = {name: filled(value, context) for name, value in step.get("with", {}).items()}
            if done and done.returncode and "if" not in step:
                continue
            match step.get("uses", "").partition("@")[0]:
                case "OWNER/attrlint":
                    done = self.action(checkout, commit, **given)
                case "actions/upload-artifact":
                    self.artifacts[given["name"]] = checkout / given["path"]
                case "github/codeql-action/upload-sarif":
                    self.artifacts["code scanning"] = checkout / given["sarif_file"]
                case "actions/download-artifact":
                    (checkout / given["path"]).mkdir()
                    for name, file in self.artifacts.items():
                        if Path(name).match(given["pattern"]):
                            shutil.copy(file, checkout / given["path"])
        return done

    def action(self, checkout, commit="first", installs=False, **given):
        assert given.keys() <= ACTION["inputs"].keys()
        inputs = {name: each["default"] for name, each in ACTION["inputs"].items()} | given
        temporary = self._new_folder()
        context = {f"inputs.{name}": value for name, value in inputs.items()} | {
            "runner.os": "Linux",
            "runner.temp": str(temporary),
            "github.job": "attrlint",
            "github.sha": commit,
        }
        steps = ACTION["runs"]["steps"]
        if not installs:
            (temporary / "attrlint").symlink_to(sys.prefix)
            steps = steps[1:]
        for step in steps:
            if "run" in step:
                variables = {name: filled(value, context) for name, value in step["env"].items()}
                variables |= {"RUNNER_TEMP": str(temporary), "GITHUB_ACTION_PATH": str(ROOT)}
                done = bash(step["run"], checkout / inputs["working-directory"], variables)
            elif holds(step["if"], context):
                self._cache_step(step, context)
        return done

    def _cache_step(self, step, context):
        given = {name: filled(value, context) for name, value in step["with"].items()}
        key, path = given["key"], given["path"]
        if step["uses"].startswith("actions/cache/save@"):
            assert key not in self.caches, "a saved cache cannot change"
            return self.save(key, path)
        outputs = f"steps.{step['id']}.outputs"
        context[f"{outputs}.cache-hit"] = str(key in self.caches).lower()
        context[f"{outputs}.cache-primary-key"] = key
        earlier = [each for each in self.caches if each.startswith(given["restore-keys"])]
        return earlier and self.restore(key if key in self.caches else earlier[-1], path)
