"""scripts/report on made-up figures, and the spalier-bench given as the argument with its JSON."""

import importlib.util
import json
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

REPORT = Path(__file__).parents[2] / "scripts" / "report"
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

    def test_gives_a_smoother_its_fastest_peer_and_its_time_in_products(self) -> None:
        counters = {"vendor.sell.seconds": 3e-3, "kokkos-kernels.plain.seconds": 2e-3, "native.spmv.seconds": 2.5e-4}
        entries = [solve("smooth/a/chebyshev", "problems", counters)]
        self.json.write_text(json.dumps({"context": {"machine": "A GPU", "threads": "0"}, "benchmarks": entries}))
        text = report(self.json).stdout
        self.assertIn("| matrix | µs | speed-up | time, in SpMVs | prepare, in SpMVs |", text)
        self.assertIn("| a | 1000 | 2.00 | 4.00 | 32 |", text)

    def test_compares_each_phase_of_a_factorisation_and_the_whole_of_a_solve(self) -> None:
        factors = {"mkl.prepared.seconds": 2e-3, "mkl.plain.seconds": 4e-3, "mkl.prepared.set_up_seconds": 1, "mkl.plain.set_up_seconds": 0.024}
        solves = {"native.ic.seconds": 0.003, "native.ic.set_up_seconds": 0.001, "native.ic.iterations": 12, "native.jacobi.left_out": 1}
        solves |= {"native.ic.residual": 2e-9, "is_cg": 1, "mkl.ic.seconds": 0.004, "mkl.ic.set_up_seconds": 0.006}
        entries = [solve("factor/a/ilu", "", factors), {"name": "solve/a/auto/double", "bandwidth": 1e9, **solves}]
        text = report(self.write(entries, 2)).stdout
        self.assertIn("| matrix | µs | set-up / MKL | apply / MKL |", text)
        self.assertIn("| a | 1000 | 3.00 | 2.00 |", text)
        self.assertIn("| a | CG | ic | 12 | 2.0e-09 | 1.00 | 3.00 | 2.50 |\n| a | CG | jacobi | no solution | - | - | - | - |", text)

    def test_compares_each_part_of_multigrid_with_the_better_of_the_peers_formats(self) -> None:
        solves = {"native.multigrid.iterations": 9, "native.multigrid.residual": 2e-9, "is_cg": 1}
        for name, (set_up, seconds) in {"native.multigrid": (1, 2), "vendor.multigrid": (5, 3), "vendor.csr-multigrid": (2, 4)}.items():
            solves |= {name + ".set_up_seconds": set_up * 1e-3, name + ".seconds": seconds * 1e-3}
        text = report(self.write([{"name": "solve/a/auto/double", "bandwidth": 1e9, **solves}], 0)).stdout
        self.assertIn("| set-up / cuSPARSE | solve / cuSPARSE | both / cuSPARSE |", text)
        self.assertIn("| a | CG | multigrid | 9 | 2.0e-09 | 1.00 | 2.00 | 2.00 | 1.50 | 2.00 |", text)

    def test_compares_a_prepared_copy_with_the_best_format_and_with_csr(self) -> None:
        entries = [
            entry("a", {"vendor.prepared.seconds": 4e-3, "vendor.sell.seconds": 2e-3, "vendor.sell.set_up_seconds": 0.02}),
            entry("b", {"vendor.prepared.seconds": 4e-3, "vendor.sell.seconds": 9e-3}),
            entry("c", {"vendor.prepared.seconds": 1e-3, "vendor.sell.left_out": 1}),
        ]
        flipped = {"vendor.prepared.seconds": 8e-3, "vendor.explicit.seconds": 4e-3, "vendor.explicit-sell.seconds": 3e-3}
        entries.append({**entry("", flipped), "name": "spmv/a/transposed/double"})
        results = self.write(entries, 0)
        text = report(results).stdout
        self.assertIn("| floor | prepared / cuSPARSE's best | prepared / cuSPARSE's CSR | set-up of sliced ELL |", text)
        self.assertIn("| a | 1000 ± 5% | 50% | 2.00 | 4.00 | 5.00 |\n| b | 1000 ± 5% | 50% | 4.00 | 4.00 | - |", text)
        self.assertIn("| **mean** |  |  | 2.00 | 2.52 | 5.00 |", text)
        self.assertIn("mostly padding, and was not timed, on c.", text)
        self.assertNotIn("Failed", text)
        self.assertIn("| a | 1000 ± 5% | 50% | 3.00 | 8.00 | 4.00 |", text)
        self.assertNotIn("best", report(self.json).stdout)
        if importlib.util.find_spec("matplotlib"):
            chart = self.page.with_name("chart.svg")
            report(results, "--chart", chart)
            self.assertRegex(chart.read_text(), r"(?s)normal: 2.00x.*2.52x over its CSR.*cuSPARSE's best")

    def test_compares_live_values_with_csr_and_a_triangle_with_whole_storage(self) -> None:
        live = {"vendor.prepared.seconds": 4e-3, "native.live.seconds": 2e-3, "native.live.set_up_seconds": 0.02}
        mirrored = {**entry("", {"native.whole-storage.seconds": 1.5e-3}), "name": "spmv/a/symmetric/double"}
        text = report(self.write([entry("a", live), mirrored], 0)).stdout
        self.assertIn("| live / cuSPARSE's CSR | live set-up |\n", text)
        self.assertIn("| a | 1000 ± 5% | 50% | 4.00 | 2.00 | 5.00 |", text)
        self.assertRegex(text, r"(?s)symmetric\*\*.*prepared / whole storage.*\| 50% \| 1.50 \|")

    def test_compares_a_plain_transpose_with_the_faster_library(self) -> None:
        times = {"native.plain": 2, "vendor.plain": 8, "vendor.explicit": 1, "kokkos-kernels.plain": 6}
        counters = {name + ".seconds": 1e-3 * time for name, time in times.items()} | {"native.prepared.set_up_seconds": 1}
        text = report(self.write([solve("spmv/a/transposed", "", counters)], 0)).stdout
        self.assertIn("| plain / plain cuSPARSE | plain / the faster of cuSPARSE and Kokkos Kernels |", text)
        self.assertIn("| 4.00 | 3.00 |", text)

    def test_compares_spmm_with_as_many_products_of_another_file(self) -> None:
        entries = [solve(f"spmm/{name}/normal, 3 row-major", "", {"columns": 3, "native.prepared.seconds": 2e-3}) for name in "az"]
        self.json.write_text(self.write([entry("a", {})], 0).read_text())
        text = report(self.json, self.write(entries, 0)).stdout
        self.assertIn("| prepared / as many SpMVs |", text)
        self.assertIn("| a | 2000 ± 5% | 25% | 1.50 |\n| z | 2000 ± 5% | 25% | - |", text)

    def test_shows_every_run_of_the_first_release(self) -> None:
        files = sorted(Path(__file__).with_name("first_release").glob("*.json"))
        self.assertEqual(len(files), 8)
        for path in files:
            done = report(path)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            for run in json.loads(path.read_text())["benchmarks"]:
                is_a_column = path.stem in ("convert", "vector") or " coo/" in run["name"]
                modes = ["plain"] if is_a_column else ["prepared", "whole", "plain"]
                seconds = next(filter(None, (run.get(f"native.{mode}.seconds") for mode in modes)))
                digits = (2 if seconds < 1e-5 else 0) if is_a_column else (1 if seconds < 1e-3 else 0)
                self.assertRegex(done.stdout, rf"\| {run['name'].split('/')[1]} \|.* {seconds * 1e6:.{digits}f} ")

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

    def test_keeps_a_pages_links_and_permissions(self) -> None:
        self.page.write_bytes(b"caf\xe9\r\n<!-- gpu -->\r\n<!-- /gpu -->\r\n")
        self.page.chmod(0o640)
        link, second = self.page.with_name("link.md"), self.page.with_name("second.md")
        link.symlink_to(self.page)
        report(self.json, "--update", link, "gpu")
        self.assertTrue(link.is_symlink())
        self.assertEqual(self.page.stat().st_mode & 0o777, 0o640)
        self.assertRegex(self.page.read_bytes(), rb"(?s)^caf\xe9\r\n.*\| b \|.*\r\n<!-- /gpu -->\r\n$")
        second.hardlink_to(self.page)
        report(self.write([entry("other", {})], 0), "--update", self.page, "gpu")
        self.assertIn(b"| other |", second.read_bytes())

    def test_shows_a_name_as_text(self) -> None:
        names = {"a|b": r"a\|b", "$_$": r"\$\_\$", "*<i>_x_": r"\*\<i\>\_x\_", "a_b": "a_b", "a\nb": r"a\\x0ab", "d/double/A": "d/double/A"}
        text = report(self.write([entry(name, {}) for name in names], 0)).stdout
        for shown in names.values():
            self.assertIn(f"\n| {shown} | 1000 ", text)

    @unittest.skipUnless(importlib.util.find_spec("matplotlib"), "it needs matplotlib")
    def test_draws_a_name_as_text_and_never_over_its_input(self) -> None:
        names = ["$_$", r"\$a$", "<b>&"]
        results = self.write([entry(name, {"vendor.plain.seconds": 2e-3}) for name in names], 0)
        chart = self.page.with_name("chart.svg")
        report(results, "--chart", chart)
        self.assertLessEqual(set(names), set(ElementTree.parse(chart).getroot().itertext()))
        results.replace(chart)
        self.assertIn("is one of the results", report(chart, "--chart", chart).stderr)
        self.assertEqual(len(json.loads(chart.read_text())["benchmarks"]), 3)

    def test_drops_no_run_of_a_name_that_comes_twice_or_of_another_machine(self) -> None:
        text = report(self.json, self.write([entry("a", {}), entry("a", {})], 0)).stdout
        self.assertRegex(text, r"(?s)A GPU\..*\| a \| .*\| c \| .*A machine\..*\| a \| .*\| a \(2\) \| ")

    def test_lists_an_error_until_a_later_file_has_the_result(self) -> None:
        error = {"name": "spmv/z/normal/double", "error_occurred": True, "error_message": "z.mtx:1: bad"}
        self.json.write_text(self.write([entry("a", {}), error], 0).read_text())
        self.assertIn("Not timed:\n\n- spmv of z, normal: z.mtx:1: bad\n", report(self.json).stdout)
        text = report(self.json, self.write([entry("z", {}), entry("a", {})], 0)).stdout
        self.assertEqual((text.count("| a |"), text.count("| z |"), text.count("Not timed")), (1, 1, 0))

    def test_names_a_file_that_is_missing(self) -> None:
        self.assertIn("absent.json: No such file", report(self.json.with_name("absent.json")).stderr)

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


class Bench(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.json = self.folder / "out.json"

    def matrix(self, name: str, rows: int = 2, field: str = "real") -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        entries = "".join(f"{row} {row} 1{' 2' * (field == 'complex')}\n" for row in range(1, rows + 1))
        path.write_text(f"%%MatrixMarket matrix coordinate {field} general\n{rows} {rows} {rows}\n{entries}")
        return name

    def bench(self, *arguments: str, **how: object) -> subprocess.CompletedProcess:
        command = [Path(BENCH).absolute(), *arguments, "--repeats=1", "--bandwidth=10"]
        how = {"stdout": subprocess.PIPE, **how}
        return subprocess.run(command, cwd=self.folder, stderr=subprocess.PIPE, text=True, check=False, **how)

    def types_of(self, operation: str) -> str:
        return self.bench(operation, "7pt-2", "--type=none").stderr

    def rows_in(self, name: str) -> list:
        return [run.get("rows") for run in json.loads((self.folder / name).read_text())["benchmarks"]]

    def test_shows_both_files_of_one_name(self) -> None:
        first, second = self.matrix("d1/A.mtx", 2), self.matrix("d2/A.mtx", 3)
        table = self.bench("spmv", first, second, "--json=out.json").stdout
        self.assertRegex(table, r"(?s)d1/A.mtx, normal, double: 2 x 2.*d2/A.mtx, normal, double: 3 x 3")
        self.bench("spmv", first, "--json=1.json")
        self.bench("spmv", second, "--json=2.json")
        for files in ([self.json], [self.folder / "1.json", self.folder / "2.json"]):
            self.assertRegex(report(*files).stdout, r"(?s)d1/A.mtx \| .*d2/A.mtx \| ")

    def test_shows_both_runs_that_differ_in_an_option(self) -> None:
        for name in "BC":
            self.bench("spgemm", self.matrix("A.mtx"), f"--times={self.matrix(name)}", f"--json={name}.json")
        self.assertRegex(report(*self.folder.glob("*.json")).stdout, r"(?s)(\| A \(--times=[BC]\) \|.*){2}")

    def test_a_failed_run_loses_neither_its_own_results_nor_older_ones(self) -> None:
        (self.folder / "bad.mtx").write_text("junk")
        self.assertEqual(self.bench("spmv", self.matrix("A.mtx"), "bad.mtx", "--json=out.json").returncode, 1)
        for arguments in (["bad.mtx"], ["A.mtx", "--benchmark_filter=none"], [self.matrix("B.mtx", 3), "bad.mtx"], ["bad.mtx", "A.mtx"]):
            self.assertEqual(self.bench("spmv", *arguments, "--json=out.json").returncode, 1)
        found = {path.name: self.rows_in(path.name) for path in self.folder.glob("out.*")}
        self.assertEqual(found, {"out.json": [2, None], "out.json.partial": [3, None], "out.json.partial-2": [None, 2]})

    def test_reports_output_that_cannot_be_written(self) -> None:
        def fill_the_disk() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

        self.json.write_text("older")
        full = self.bench("spmv", *["7pt-2"] * 9, "--json=out.json", preexec_fn=fill_the_disk)
        self.assertEqual((full.returncode, self.json.read_text()), (1, "older"))
        self.assertIn("cannot write: File too large", full.stderr)
        self.assertEqual(self.rows_in("out.json.partial")[0], 8)
        for path in ("/dev/full", "absent/out.json"):
            self.assertEqual(self.bench("spmv", "7pt-2", f"--json={path}").returncode, 1)
        with open("/dev/full", "w") as device:
            self.assertEqual(self.bench("spmv", "7pt-2", stdout=device).returncode, 1)

    def test_never_writes_over_a_matrix(self) -> None:
        before = (self.folder / self.matrix("A")).read_text()
        self.json.symlink_to("A")
        for arguments in (["A", "--json=./A"], ["7pt-2", "--times=A", "--json=out.json"], ["A", "--benchmark_out=A"]):
            self.assertEqual(self.bench("spgemm", *arguments).returncode, 2)
        self.assertEqual(self.bench("spmv", "A", "--json=" + self.matrix("other.mtx")).returncode, 2)
        self.assertEqual((self.folder / "A").read_text(), before)

    def test_any_name_gives_whole_json_and_one_line(self) -> None:
        names = ['a"|\\$_$', "größe", "two\nlines\x1b", "latin\udce9"]
        table = self.bench("spmv", *(self.matrix(name + ".mtx") for name in names), "--json=out.json").stdout
        shown = [run["name"].split("/")[1] for run in json.loads(self.json.read_bytes())["benchmarks"]]
        self.assertEqual(shown, [*names[:2], r"two\x0alines\x1b", r"latin\xe9"])
        for name in shown:
            self.assertIn(f"\n{name}, normal, double: ", table)

    def real_matrix(self, name: str, *entries: str) -> str:
        lines = ["%%MatrixMarket matrix coordinate real general", f"3 3 {len(entries)}", *entries]
        (self.folder / name).write_text("\n".join(lines) + "\n")
        return name

    def test_keeps_a_files_own_values_however_they_are_scaled(self) -> None:
        name = self.real_matrix("A.mtx", "1 1 1e-9", "2 1 1e9", "2 2 -1e-3", "2 3 0", "1 3 1e-300", "3 2 7", "3 3 1")
        forms = {"spmv": ["--op=normal,transposed"], "spmm": ["--op=normal,transposed", "--format=csr,ell"], "spgemm": []}
        forms.update(dict.fromkeys(["spsv", "spsm"], ["--op=normal,transposed", "--triangle=lower,upper"]))
        for operation, options in forms.items():
            run = self.bench(operation, name, "--values=file", *options, "--json=out.json")
            self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
            self.assertNotIn("wrong", run.stdout)
            self.assertIn("own values**", report(self.json).stdout)

    def test_a_files_own_values_reach_the_libraries(self) -> None:
        name = self.real_matrix("A.mtx", "1 1 1e200", "2 2 1", "3 3 1")
        self.assertEqual(self.bench("spgemm", name).returncode, 0)
        self.assertIn("row 1 of the product may overflow", self.bench("spgemm", name, "--values=file").stderr)

    def test_names_a_solution_that_overflows(self) -> None:
        entries = [f"{row} {row} 1\n{row} {row - 1} -1e10\n" for row in range(2, 101)]
        (self.folder / "A.mtx").write_text("%%MatrixMarket matrix coordinate real general\n100 100 199\n1 1 1\n" + "".join(entries))
        self.assertIn("makes the solution overflow", self.bench("spsv", "A.mtx", "--values=file").stdout)

    def test_refuses_values_that_cannot_be_timed(self) -> None:
        refusals = {
            "row 2 of the file has no pivot": ["spsv", self.real_matrix("A.mtx", "1 1 1", "2 1 1", "3 3 1")],
            "is not finite in double": ["spmv", self.real_matrix("B.mtx", "1 1 nan")],
            "is not finite in float": ["spmv", self.real_matrix("C.mtx", "1 1 1e39"), "--narrow"],
            "values are complex, and --type is not": ["spmv", self.matrix("Z.mtx", 2, "complex"), "--type=double"],
        }
        for message, arguments in refusals.items():
            self.assertIn(message, self.bench(*arguments, "--values=file").stderr)
            self.assertEqual(self.bench(*arguments).returncode, 0)

    def test_solves_with_the_triangle_that_was_named(self) -> None:
        name = self.real_matrix("A.mtx", "1 2 1", "2 3 1", "1 3 1", "3 1 1")
        table = self.bench("spsv", name, "--triangle=lower,upper", "--op=transposed", "--json=out.json").stdout
        self.assertIn("A, transposed, double: 3 x 3, 4 entries in 2 levels", table)
        self.assertIn("A, transposed upper, double: 3 x 3, 6 entries in 3 levels", table)
        self.assertIn("spsv transposed upper**", report(self.json).stdout)

    def test_counts_64_bit_indices_and_reports_them_apart(self) -> None:
        if self.bench("spmv", "7pt-2", "--indices=64", "--json=64.json").returncode == 2:
            self.skipTest("the build has no 64-bit indices")
        self.bench("spmv", "7pt-2", "--json=32.json")
        files = [self.folder / "32.json", self.folder / "64.json"]
        narrow, wide = (json.loads(path.read_text())["benchmarks"][0] for path in files)
        self.assertEqual((narrow["csr_bytes"], wide["csr_bytes"]), (32 * 12 + 9 * 4, 32 * 16 + 9 * 8))
        self.assertRegex(report(*files).stdout, r"(?s)normal\*\*.*normal, 64-bit indices\*\*")

    def test_times_the_set_of_meshes(self) -> None:
        names = ["valve", "valve-rcm", "valve-shuffled", "valve3", "valve3-rcm", "valve-small"]
        for rows, name in enumerate(names, 1):
            self.matrix(f"m/{name}.mtx", rows)
        self.bench("spmv", "meshes", "--meshes=m", "--json=out.json")
        self.assertEqual(self.rows_in("out.json"), [1, 2, 3, 4, 5, 6])
        self.assertRegex(report(self.json).stdout, r"(?s)Meshes set, normal.*\| valve3-rcm \| ")

    def test_times_the_levels_of_a_hierarchy(self) -> None:
        self.matrix("m/valve.mtx", 4)
        blocks = [f"{row} {column} 1" for row in (1, 2, 3) for column in (1, 2, 3)]
        self.real_matrix("m/valve3.mtx", *blocks)
        run = self.bench("spmv", "hierarchy", "--meshes=m", "--benchmark_filter=valve3", "--json=out.json")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertEqual(self.rows_in("out.json"), [3, 3, 6, 6, 6, 6])
        self.assertRegex(report(self.json).stdout, r"(?s)Hierarchy set, normal.*\| valve3-R1 \| ")

    def test_mirrors_the_lower_triangle_of_a_file(self) -> None:
        name = self.real_matrix("A.mtx", "1 1 2", "1 2 9", "3 1 -1", "3 2 5", "2 3 7")
        for operation in ("spmv", "spmm"):
            run = self.bench(operation, name, "--op=symmetric,hermitian", "--values=file", "--json=out.json")
            self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
            self.assertIn("3 x 3, 5 entries", run.stdout)
            self.assertIn("prepared / whole storage", report(self.json).stdout)
        self.assertIn("must have from 1 to", self.bench("spmv", self.real_matrix("U.mtx", "1 2 1"), "--op=symmetric").stderr)

    def test_times_a_complex_file_as_complex(self) -> None:
        files = [self.matrix("Z.mtx", 4, "complex"), self.matrix("A.mtx", 4)]
        for operation in ("spmv", "spmm", "sddmm", "spsv", "spsm", "spgemm", "convert", "vector"):
            run = self.bench(operation, *files, *["--block=2"] * (operation == "convert"), "--json=out.json")
            if "complex-double" not in self.types_of(operation):
                self.assertIn("the matrix is complex", run.stderr)
                continue
            self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
            names = [run["name"].split("/") for run in json.loads(self.json.read_text())["benchmarks"]]
            self.assertEqual({(name[1], name[3]) for name in names}, {("Z", "complex-double"), ("A", "double")})
            self.assertRegex(report(self.json).stdout, r"(?s)complex-double.*\| Z \| ")
        self.assertIn("Z, normal, double: ", self.bench("spmv", "Z.mtx", "--type=double").stdout)


if __name__ == "__main__":
    unittest.main()
