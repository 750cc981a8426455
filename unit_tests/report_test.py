"""scripts/report, on made-up figures and on the JSON of the spalier-bench given as the argument."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

REPORT = Path(__file__).parent.parent / "scripts" / "report"
BENCH = sys.argv.pop(1)


def report(*arguments: object) -> subprocess.CompletedProcess:
    return subprocess.run([sys.executable, REPORT, *map(str, arguments)], capture_output=True, text=True, check=False)


def entry(matrix: str, vendor: dict) -> dict:
    return {
        "name": f"spmv/{matrix}/normal/double/iterations:1",
        "label": "generated",
        "csr_bytes": 100,
        "floor_bytes": 1e6,
        "bandwidth": 2e9,
        "native.prepared.seconds": 1e-3,
        "native.prepared.spread": 0.1,
        **vendor,
    }


def solve(name: str, label: str, counters: dict) -> dict:
    return {**entry("", {"levels": 7, "native.prepared.set_up_seconds": 8e-3, **counters}), "name": name + "/double", "label": label}


class Report(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.json = Path(folder.name) / "results.json"
        self.page = Path(folder.name) / "page.md"
        entries = [
            entry("a", {"vendor.prepared.seconds": 2e-3, "vendor.plain.seconds": 3e-3}),
            entry("b", {"vendor.prepared.seconds": 8e-3}),
            entry("c", {"vendor.prepared.failed": 1}),
        ]
        self.json.write_text(json.dumps({"context": {"machine": "A GPU", "threads": "0"}, "benchmarks": entries}))

    def test_takes_the_geometric_mean_over_the_peers_best_and_lists_failures(self) -> None:
        text = report(self.json).stdout
        self.assertIn("| a | 1000 ± 5% | 50% | 2.00 |", text)
        self.assertIn("| **mean** |  |  | 4.00 |", text)
        self.assertIn("| **worst** |  |  | 2.00 |", text)
        self.assertIn("vendor.prepared on c", text)

    def test_gives_other_formats_and_operations_a_column_each(self) -> None:
        def plain(name: str, vendor: float) -> dict:
            return {**entry("", {"native.plain.seconds": 1e-3, "vendor.plain.seconds": vendor}), "name": name + "/double"}

        entries = [plain("spmv/a/normal coo", 2e-3), plain("spmv/b/normal coo", 8e-3), plain("spmv/a/normal ell", 1e-3)]
        entries += [plain("convert/a/transpose", 3e-3), entry("a", {"native.narrow.seconds": 5e-4})]
        self.json.write_text(json.dumps({"context": {"machine": "A GPU", "threads": "0"}, "benchmarks": entries}))
        text = report(self.json).stdout
        self.assertIn("| a | 1000 (2.00x) | 1000 (1.00x) | 500 (2.00x) |\n| b | 1000 (8.00x) | - | - |", text)
        self.assertIn("| **mean** | 4.00x | 1.00x | 2.00x |", text)
        self.assertRegex(text, r"(?s)Large set, convert.*\| a \| 1000 \(3.00x\) \|")

    def test_compares_plain_and_prepared_spmm_with_the_peers_best(self) -> None:
        def dense(name: str, label: str, counters: dict) -> dict:
            plain = {"native.plain.seconds": 2e-3, "native.plain.spread": 0, "columns": 8, "batch": 1}
            return {**entry("", {**plain, **counters}), "name": name + "/normal, 8 row-major/double", "label": label}

        by_column = {"vendor.prepared.seconds": 9e-3, "vendor.by-column.seconds": 2e-3, "native.prepared.set_up_seconds": 1e-3}
        partly = {"vendor.prepared.seconds": 8e-3, "vendor.prepared.failed": 1, "native.prepared.set_up_seconds": 1e-3}
        sampled = dense("sddmm/c", "learning", {"vendor.prepared.failed": 1, "vendor.looped.seconds": 6e-3})
        del sampled["native.prepared.seconds"]
        entries = [dense("spmm/a", "generated", by_column), dense("spmm/b", "repeated", partly), sampled]
        self.json.write_text(json.dumps({"context": {"machine": "A GPU", "threads": "0"}, "benchmarks": entries}))
        text = report(self.json).stdout
        self.assertIn("**Large set, spmm 8 row-major**", text)
        self.assertIn("| a | 1000 ± 5% | 50% | 2000 ± 0% | 25% | 2.00 | 1.00 | 4.00 | 1 |", text)
        self.assertIn("| mean, repeated |  |  |  |  | 8.00 | 4.00 |", text)
        self.assertIn("| **mean** |  |  |  |  | 4.00 | 2.00 |", text)
        self.assertIn("| **worst** |  |  |  |  | 2.00 | 1.00 |", text)
        self.assertIn("an algorithm of vendor.prepared on b", text)
        self.assertRegex(text, r"(?s)Learning set, sddmm 8 row-major.*\| c \| 2000 ± 0% \| 25% \| 3.00 \|")

    def write(self, entries: list[dict], threads: int) -> Path:
        path = self.json.with_name(f"{threads}.json")
        path.write_text(json.dumps({"context": {"machine": "A machine", "threads": str(threads)}, "benchmarks": entries}))
        return path

    def test_gives_solves_their_levels_and_a_mean_and_worst_for_each_set(self) -> None:
        def vendor(mode: str, seconds: float, analysis: float) -> dict:
            return {f"vendor.{mode}.seconds": seconds, f"vendor.{mode}.set_up_seconds": analysis}

        entries = [
            solve("spsv/a/normal", "generated", vendor("prepared", 2e-3, 4e-3)),
            solve("spsv/b/normal", "generated", vendor("prepared", 8e-3, 16e-3)),
            solve("spsv/c/normal", "real", vendor("prepared", 0.5e-3, 1e-3)),
            solve("spsv/d/normal", "real", {"vendor.prepared.failed": 1}),
            solve("spsm/a/normal, 16 row-major", "generated", {**vendor("prepared", 9e-3, 1), **vendor("by-column", 3e-3, 2e-3)}),
        ]
        spsv, spsm = report(self.write(entries, 0)).stdout.split("**Generated and real sets, spsm 16 row-major**")
        self.assertIn("| matrix | levels | prepared, µs | floor | prepared / cuSPARSE | analysis / cuSPARSE's |", spsv)
        self.assertIn("| a | 7 | 1000 ± 5% | 50% | 2.00 | 2.00 |", spsv)
        for label, figures in {
            "mean, generated": "4.00 | 1.00",
            "mean, real": "0.50 | 8.00",
            "**mean**": "2.00 | 2.00",
            "worst, generated": "2.00 | 2.00",
            "worst, real": "0.50 | 8.00",
            "**worst**": "0.50 | 8.00",
        }.items():
            self.assertIn(f"| {label} |  |  |  | {figures} |", spsv)
        self.assertIn("vendor.prepared on d", spsv)
        self.assertIn("| a | 7 | 1000 ± 5% | 50% | 3.00 | 4.00 |", spsm)

    def test_compares_solves_on_a_cpu_with_mkl_and_the_fastest_of_the_rest(self) -> None:
        times = {"native.plain": 3, "mkl.prepared": 4, "mkl.plain": 2, "kokkos-kernels.prepared": 9, "eigen.plain": 7, "serial-loop.plain": 6}
        counters = {name + ".seconds": 1e-3 * time for name, time in times.items()}
        text = report(self.write([solve("spsv/a/normal", "real", counters)], 2)).stdout
        self.assertIn("| analysis, in solves | pays at |", text)
        self.assertIn("| a | 7 | 1000 ± 5% | 50% | 2.00 | 6.00 | 2.00 | 4.00 | 4 |", text)

    def test_shows_how_solves_scale(self) -> None:
        def run(threads: int) -> Path:
            counters = {"nnz": 1e6, "native.prepared.seconds": 2e-3 / threads, "serial-loop.plain.seconds": 4e-3}
            return self.write([solve("spsv/a/normal", "", counters)], threads)

        text = report(run(16), run(1), run(2)).stdout
        self.assertIn("| GFLOP/s by threads | 1 | 2 | 16 |", text)
        self.assertIn("| a, spsv, prepared | 1.00 | 2.00 | 16 |\n| a, spsv, serial loop | 0.50 | 0.50 | 0.50 |", text)

    def test_replaces_only_its_section_of_a_page(self) -> None:
        self.page.write_text("before\n<!-- gpu -->\nstale\n<!-- /gpu -->\nafter\n")
        self.assertIn("must hold <!-- cpu -->", report(self.json, "--update", self.page, "cpu").stderr)
        report(self.json, "--update", self.page, "gpu")
        expected = f"before\n<!-- gpu -->\n{report(self.json).stdout}<!-- /gpu -->\nafter\n"
        self.assertEqual(self.page.read_text(), expected)

    def test_names_a_file_that_is_cut_short(self) -> None:
        self.json.write_text('{"context": ')
        self.assertIn("results.json is not a whole JSON file", report(self.json).stderr)

    def test_reads_what_the_benchmark_writes(self) -> None:
        command = [BENCH, "spmv", "7pt-12", "rmat-9", "--op=normal,transposed", "--repeats=2", f"--json={self.json}"]
        table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        self.assertIn("7pt-12, normal, double: 1728 x 1728, 11232 entries", table)
        self.assertNotIn("FAILED", table)
        self.assertRegex(report(self.json).stdout, r"(?s)transposed\*\*.*\| rmat-9 \| [\d.]+ ± ")

    def test_reads_what_the_benchmark_writes_of_dense_products(self) -> None:
        for operation in ("spmm", "sddmm"):
            command = [BENCH, operation, "rmat-7", "--columns=4,3:columns", "--batch=1,2", "--repeats=1"]
            command += ["--bandwidth=10", f"--json={self.json}"]
            self.assertNotIn("wrong result", subprocess.run(command, capture_output=True, text=True, check=True).stdout)
            text = report(self.json).stdout
            self.assertEqual(text.count("| rmat-7 | "), 4)
            self.assertIn(f"{operation} 3 column-major, batch of 2**", text)

    def test_compares_both_phases_of_spgemm_with_the_peers_whole_product(self) -> None:
        counters = {"native.whole.bytes": 25, "vendor.whole.seconds": 6e-3, "vendor.whole.bytes": 300}
        for mode, seconds in (("whole", 2e-3), ("numeric", 1e-3)):
            counters.update({f"native.{mode}.seconds": seconds, f"native.{mode}.spread": 0})
        text = report(self.write([{**entry("", counters), "name": "spgemm/a/square/double"}], 0)).stdout
        self.assertIn("| a | 2000 ± 0% | 25% | 1000 ± 0% | 50% | 3.00 | 6.00 | 1.25 | 4.00 |", text)

    def test_reads_what_the_benchmark_writes_of_spgemm(self) -> None:
        options = ["--op=square,galerkin", "--repeats=1", "--bandwidth=10", f"--json={self.json}"]
        table = subprocess.run([BENCH, "spgemm", "7pt-3", "rmat-7", *options], capture_output=True, text=True, check=True).stdout
        self.assertIn("27 x 27, 135 entries, and 333 in the result", table)
        self.assertNotIn("FAILED", table)
        self.assertEqual(report(self.json).stdout.count("| rmat-7 | "), 2)

    def test_reads_what_the_benchmark_writes_of_solves(self) -> None:
        for operation, titles in (("spsv", ["spsv"]), ("spsm", ["spsm 16 row-major", "spsm 16 column-major"])):
            command = [BENCH, operation, "7pt-5", "rmat-7", "--repeats=1", "--bandwidth=10", f"--json={self.json}"]
            table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            self.assertIn("125 x 125, 425 entries in 13 levels", table)
            self.assertNotIn("FAILED", table)
            text = report(self.json).stdout
            self.assertEqual(text.count("| 7pt-5 | 13 | "), len(titles))
            for title in titles:
                self.assertIn(f", {title}**", text)


if __name__ == "__main__":
    unittest.main()
