"""Preloads the surroundings into programs. For files, an ordinary run says what is right."""

import functools
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

BUILDS = tempfile.TemporaryDirectory(prefix="ulpgate-test-")
# Some disks take a minute to remove so many small folders.
MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
SCRATCH = tempfile.TemporaryDirectory(prefix="ulpgate-test-", dir=MEMORY)
unittest.addModuleCleanup(BUILDS.cleanup)
unittest.addModuleCleanup(SCRATCH.cleanup)
COMPILERS = {
    ".c": ["gcc", "-D_GNU_SOURCE", "-fopenmp", "-fPIC"],
    ".cpp": ["g++", "-std=c++17", "-pthread"],
    ".f90": ["gfortran"],
}
# With these, the same source calls other symbols of libc.
HARDENED = ("-O1", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64")
CLOCKS = [
    "gettimeofday",
    "clock_gettime",
    "timespec_get",
    "omp_get_wtime",
    "event",
    "clock",
    "getrusage",
    "times",
]


@functools.cache
def built(name, *flags):
    source = Path(__file__).with_name("programs") / name
    compiler = COMPILERS[source.suffix]
    if not shutil.which(compiler[0]):
        raise unittest.SkipTest(f"there is no {compiler[0]}")
    program = Path(tempfile.mkdtemp(dir=BUILDS.name), source.stem)
    subprocess.run([*compiler, *flags, source, "-o", program], check=True)
    return program


def users_folder():
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    for name in ["a", "b", "d/a", "d/d/b", "d/d/c", "e/a"]:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"the user's {name}")
    (folder / "d/e").mkdir()
    (folder / "l").symlink_to("d")
    (folder / "e/l").symlink_to("a")
    os.mkfifo(folder / "pipe")
    return folder


def state_of(folder):
    """Any change to a file, or to a folder's entries, shows in its ctime."""
    return {
        path: (path.lstat().st_ctime_ns, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
    }


def output_of(command, folder, env=None):
    return subprocess.run(
        command, cwd=folder, env=env, check=True, stdout=subprocess.PIPE, text=True, timeout=60
    ).stdout


def surrounded(command, folder, seed=1, pace=1):
    env = os.environ | {
        "LD_PRELOAD": os.environ["SURROUNDINGS"],
        "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0:handle_segv=0",
        "OVERLAY": tempfile.mkdtemp(dir=SCRATCH.name),
        "SEED": str(seed),
        "PACE": str(pace),
        "TZ": "UTC",
    }
    return output_of(command, folder, env)


class Surroundings(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        self.folder = users_folder()
        self.before = state_of(self.folder)

    def run_inside(self, *command, **settings):
        output = surrounded(command, self.folder, **settings)
        self.assertEqual(state_of(self.folder), self.before)
        return output

    def assert_as_ordinary(self, *command):
        ordinary = users_folder()
        before = state_of(ordinary)
        expected = output_of(command, ordinary)
        self.assertNotEqual(state_of(ordinary), before)
        self.assertEqual(self.run_inside(*command).splitlines(), expected.splitlines(), command)

    def readings(self, *clocks, **settings):
        lines = self.run_inside(built("calls.c"), "clocks", *clocks, **settings).split()
        return [float(line) for line in lines]

    def test_random_calls_on_files_answer_as_the_kernel_does(self):
        for seed in range(int(os.environ.get("WANDERINGS", 30))):
            self.assert_as_ordinary(built("wander.c", *HARDENED * (seed % 2)), str(seed))

    def test_cxx_sees_its_own_changes(self):
        self.assert_as_ordinary(built("library.cpp"), "files")

    def test_fortran_sees_its_own_changes(self):
        self.assert_as_ordinary(built("runtime.f90"), "files")

    def test_devices_and_pipes_are_the_real_ones_and_temporary_names_repeat(self):
        first, second = (surrounded([built("calls.c"), "devices"], self.folder) for _ in range(2))
        self.assertRegex(first, r"^shown piped 0 0 temp(?!XXXXXX)\w{6} temp\w{6}\n$")
        self.assertEqual(first, second)
        after = state_of(self.folder)
        self.assertEqual(
            after | {self.folder / "pipe": self.before[self.folder / "pipe"]}, self.before
        )

    def test_each_clock_starts_the_same_at_any_pace_and_steps_by_it(self):
        for clock in CLOCKS:
            with self.subTest(clock):
                start, later = self.readings(clock, clock)
                self.assertEqual(self.readings(clock, clock, seed=2), [start, later])
                self.assertGreater(later, start)
                fast_start, fast_later = self.readings(clock, clock, pace=100)
                self.assertEqual(fast_start, start)
                self.assertAlmostEqual(fast_later - start, 1.127, delta=0.011)

    def test_a_seed_from_a_clock_does_not_depend_on_the_other_clocks(self):
        busy = self.readings("event", "clock", "sleep", "time", "time", "gettimeofday", pace=7)
        self.assertEqual(busy[2:], [1704067200, 1704067200, *self.readings("gettimeofday")])

    def test_a_sleep_moves_the_clock_but_uses_no_processor_time(self):
        wall, used, wall_after, used_after = self.readings(
            "time", "clock", "sleep", "time", "clock"
        )
        self.assertEqual(wall_after - wall, 3600)
        self.assertLess(used_after - used, 0.02)

    def test_a_loop_that_waits_for_the_clock_ends(self):
        self.assertEqual(self.run_inside(built("calls.c"), "spin"), "an hour has passed\n")

    def test_chrono_reads_the_same_clocks(self):
        self.assertEqual(self.run_inside(built("library.cpp"), "clocks"), "1704067200123456789 60")

    def test_fortran_reads_the_same_clocks(self):
        first, second = (self.run_inside(built("runtime.f90"), "clocks") for _ in range(2))
        self.assertEqual(
            first.split()[:10], ["T", "T", "2024", "1", "1", "0", "0", "0", "0", "123"]
        )
        self.assertEqual(first, second)

    def test_a_timed_wait_lasts_until_it_is_woken_or_its_time_is_up(self):
        self.assertEqual(self.run_inside(built("calls.c"), "waits"), "Connection timed out\n1\n0\n")
        self.assertEqual(self.run_inside(built("library.cpp"), "waits"), "1111")

    def test_every_source_of_randomness_follows_the_seed(self):
        for program in [["calls.c"], ["calls.c", *HARDENED], ["library.cpp"], ["runtime.f90"]]:
            with self.subTest(program):
                first, again, other = (
                    self.run_inside(built(*program), "chance", seed=seed).split()
                    for seed in (1, 1, 2)
                )
                self.assertEqual(first, again)
                self.assertGreater(len(first), 1)
                self.assertEqual(len({*first, *other}), 2 * len(first))

    def test_the_seeded_process_number_names_the_process(self):
        self.assertEqual(self.run_inside(built("calls.c"), "own-number"), "0 0\n")

    def test_another_process_is_refused(self):
        refusal = "refused: the program starts another process\n"
        for how in ["fork", "system", "popen", "spawn", "execvp", "execlp"]:
            self.assertEqual(self.run_inside(built("calls.c"), "start", how), refusal)
        self.assertEqual(self.run_inside(built("runtime.f90"), "start"), refusal)

    def test_the_terminal_is_refused(self):
        output = self.run_inside(built("calls.c"), "start", "terminal")
        self.assertEqual(output, "refused: the program waits for input\n")

    def test_calls_are_libcs_own_outside_and_in_threads_started_there(self):
        now, status = surrounded([built("calls.c"), "outside"], self.folder).split()
        self.assertAlmostEqual(int(now), time.time(), delta=60)
        self.assertEqual(status, "0")
        made = {path.name for path in state_of(self.folder).keys() - self.before.keys()}
        self.assertEqual(made, {"outside", "outside-thread"})


if __name__ == "__main__":
    unittest.main()
