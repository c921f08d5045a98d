#!/usr/bin/env python3
"""Build the release archives on Linux, and check that all binaries search alike.

Example:
    tools/release.py --out dist
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SIGNATURE_DEPTH = "8"
# Only a hang takes this long, even under emulation.
LONGEST_RUN_SECONDS = 1800
# Code that the profile never saw is compiled for size, so it must see every search on every path.
CPU_PATHS = ("best", "avx2", "popcnt", "baseline")
TRAINING = (
    ("bench", "--depth", "10"),
    ("bench", "--depth", "3", "--option", "Level=B4"),
    ("bench", "--depth", "3", "--option", "Style=Classic"),
    ("perft", "5"),
    ("solve", "r1b1k2r/pppp1ppp/2n2n2/2b1p2q/2B1P3/2NP1N2/PPP2PPP/R1BQ1RK1 w kq -", "--mate", "4"),
)

Command = Sequence[str | Path]


class ReleaseError(Exception):
    """A fault that the message alone explains."""


@dataclass(frozen=True)
class Platform:
    triple: str
    cross_linker: str
    emulator: str

    @property
    def is_windows(self) -> bool:
        return "windows" in self.triple

    def variable(self, key: str) -> str:
        """The name of one of Cargo's settings for this target."""
        return f"CARGO_TARGET_{self.triple.upper().replace('-', '_')}_{key}"


PLATFORMS = {
    "linux-x86_64": Platform("x86_64-unknown-linux-gnu", "x86_64-linux-gnu-gcc", "qemu-x86_64"),
    "windows-x86_64": Platform("x86_64-pc-windows-gnu", "x86_64-w64-mingw32-gcc", "wine"),
    "linux-arm64": Platform("aarch64-unknown-linux-gnu", "aarch64-linux-gnu-gcc", "qemu-aarch64"),
}


def run(command: Command, variables: dict[str, str] | None = None, limit: int | None = None) -> str:
    """Run a command in the project's root, and return its output."""
    environment = {**os.environ, **(variables or {})}
    # A release has the project's own network.
    environment.pop("EVALFILE", None)
    return subprocess.run(
        command,
        cwd=ROOT,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        timeout=limit,
        check=True,
    ).stdout


class Build:
    """One platform's binary. Making one finds the tools, so that a missing one shows at once."""

    def __init__(self, name: str, may_build_std: bool, wants_profile: bool) -> None:
        self.name, self.platform = name, PLATFORMS[name]
        triple = self.platform.triple
        is_native = run(["rustc", "--print", "host-tuple"]).strip() == triple
        library = Path(run(["rustc", "--print", "target-libdir", "--target", triple]).strip())
        self.builds_std = not any(library.glob("libstd-*"))
        if self.builds_std and not may_build_std:
            raise ReleaseError(f"{name} needs 'rustup target add {triple}', or --build-std")

        linker = self.platform.variable("LINKER")
        usual_linker = "cc" if is_native else self.platform.cross_linker
        self.variables = {linker: os.environ.get(linker, usual_linker)}
        if not shutil.which(self.variables[linker]):
            raise ReleaseError(f"{name} needs the linker {self.variables[linker]}, or {linker}")

        self.runner = shlex.split(os.environ.get(self.platform.variable("RUNNER"), ""))
        if not self.runner and not is_native and shutil.which(self.platform.emulator):
            self.runner = [self.platform.emulator]
            # Where Debian's and Ubuntu's cross compilers keep their C library.
            libraries = Path("/usr", self.platform.cross_linker.removesuffix("-gcc"))
            if not self.platform.is_windows and "QEMU_LD_PREFIX" not in os.environ:
                self.runner += ["-L", str(libraries)]
        self.can_run = is_native or bool(self.runner)
        has_profiler = not self.platform.is_windows and any(library.glob("libprofiler_builtins-*"))
        self.profdata = find_profdata() if wants_profile and self.can_run and has_profiler else None

    def compile(self, target_dir: Path, flags: Sequence[str] = ()) -> Path:
        triple = self.platform.triple
        # The libc crate names versions of glibc's symbols, so Linux cannot be linked statically.
        common = ["-Ctarget-feature=+crt-static"] if self.platform.is_windows else []
        common += ["-Cstrip=symbols", f"--remap-path-prefix={Path.home()}=~"]
        variables = {**self.variables, "CARGO_ENCODED_RUSTFLAGS": "\x1f".join([*common, *flags])}
        profile = "tournament"
        command = ["cargo", "build", "--profile", profile, "--locked", "--package", "reedswitch"]
        if self.builds_std:
            command.append("-Zbuild-std=std,panic_abort")
            variables["RUSTC_BOOTSTRAP"] = "1"
        run([*command, "--target", triple, "--target-dir", target_dir], variables)
        program = "reedswitch.exe" if self.platform.is_windows else "reedswitch"
        return target_dir / triple / profile / program

    def make(self, target_dir: Path) -> Path:
        if not self.profdata:
            return self.compile(target_dir)
        profile = target_dir / f"{self.name}.profdata"
        instrumented = self.compile(target_dir / "instrumented", ["-Cprofile-generate"])
        with tempfile.TemporaryDirectory() as folder:
            counts = {"LLVM_PROFILE_FILE": f"{folder}/%m.profraw"}
            for path in CPU_PATHS:
                for arguments in TRAINING:
                    self.ask(instrumented, arguments, {**counts, "REEDSWITCH_CPU": path})
            pgn = Path(folder, "lines.pgn")
            pgn.write_text(self.ask(instrumented, ["book", "lines"], counts), encoding="utf-8")
            self.ask(instrumented, ["book", "build", pgn, "-o", pgn.with_suffix(".bin")], counts)
            run([self.profdata, "merge", "-o", profile, *Path(folder).glob("*.profraw")])
        return self.compile(target_dir, [f"-Cprofile-use={profile}"])

    def ask(self, binary: Path, arguments: Command, variables: dict[str, str] | None = None) -> str:
        return run([*self.runner, binary, *arguments], variables, LONGEST_RUN_SECONDS)

    def signature(self, binary: Path) -> int:
        output = self.ask(binary, ["bench", "--depth", SIGNATURE_DEPTH])
        if not (found := re.search(r"^(\d+) nodes \d+ nps$", output, re.MULTILINE)):
            raise ReleaseError(f"the bench of {self.name} printed no node count")
        return int(found[1])


def find_profdata() -> str:
    """The llvm-profdata that reads this compiler's profiles, which a system's is often too old to."""
    if chosen := os.environ.get("LLVM_PROFDATA"):
        return chosen
    host_tools = Path(run(["rustc", "--print", "target-libdir"]).strip()).parent / "bin"
    own_tools = Path(run(["rustc", "--print", "sysroot"]).strip()) / "bin"
    if found := shutil.which("llvm-profdata", path=f"{host_tools}{os.pathsep}{own_tools}"):
        return found
    raise ReleaseError("profiling needs 'rustup component add llvm-tools', or --no-profile")


def dependency_notices(triple: str) -> str:
    """The licences of the crates in a binary, most of which ask to go with it."""
    tree = ["cargo", "tree", "--locked", "--package", "reedswitch", "--target", triple]
    listed = run([*tree, "--edges", "normal,no-proc-macro", "--prefix", "none"])
    used = {" ".join(line.split()[:2]) for line in listed.splitlines()}
    metadata = ["cargo", "metadata", "--locked", "--format-version", "1"]
    notices = []
    for crate in json.loads(run([*metadata, "--filter-platform", triple]))["packages"]:
        title = f"{crate['name']} v{crate['version']}"
        if crate["source"] and title in used:
            notices.append(f"==== {title}: {crate['license']}")
            for path in sorted(Path(crate["manifest_path"]).parent.iterdir()):
                if path.is_file() and path.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                    notices.append(path.read_text(encoding="utf-8", errors="replace"))
    return "\n\n".join(notices)


def pack(build: Build, binary: Path, out: Path) -> Path:
    version = run(["cargo", "pkgid", "--package", "reedswitch"]).strip().rpartition("@")[2]
    name = f"reedswitch-{version.rpartition('#')[2]}-{build.name}"
    with tempfile.TemporaryDirectory() as stage:
        folder = Path(stage, name)
        shutil.copytree(ROOT / "docs", folder / "docs")
        for path in (binary, ROOT / "README.md", ROOT / "LICENSE"):
            shutil.copy(path, folder)
        notices = dependency_notices(build.platform.triple)
        (folder / "THIRD-PARTY.txt").write_text(notices, encoding="utf-8")
        kind = "zip" if build.platform.is_windows else "gztar"
        return Path(shutil.make_archive(str(out / name), kind, stage, name, owner="root"))


def release(builds: list[Build], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    target_dir = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "archives"
    binaries = {build: build.make(target_dir) for build in builds}
    signatures = {build.name: build.signature(binaries[build]) for build in builds if build.can_run}
    if len(set(signatures.values())) > 1:
        raise ReleaseError(f"the binaries search differently, so none is packed: {signatures}")
    for build, binary in binaries.items():
        archive = pack(build, binary, out)
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        Path(f"{archive}.sha256").write_text(f"{checksum}  {archive.name}\n", encoding="utf-8")
        manner = "profile-guided" if build.profdata else "no profile"
        check = f"NOT CHECKED: {build.platform.emulator} is missing"
        if build.can_run:
            check = f"{signatures[build.name]} nodes at depth {SIGNATURE_DEPTH}"
        print(f"{archive}: {manner}, {check}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the archives' folder")
    parser.add_argument(
        "--platform", action="append", choices=PLATFORMS, help="only this one; may be repeated"
    )
    parser.add_argument(
        "--build-std",
        action="store_true",
        help="compile the standard library from rust-src for targets that are not installed",
    )
    parser.add_argument("--no-profile", action="store_true", help="no profile-guided builds")
    arguments = parser.parse_args()
    try:
        names = dict.fromkeys(arguments.platform or PLATFORMS)
        builds = [Build(name, arguments.build_std, not arguments.no_profile) for name in names]
        release(builds, arguments.out.resolve())
    except (ReleaseError, OSError, subprocess.SubprocessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
