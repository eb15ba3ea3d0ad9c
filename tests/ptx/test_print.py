"""What each pass does, as print-ptx shows it."""

import os
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

REGISTERS = ".reg .b64 p, q, r; .reg .b32 a, b, c, d; .reg .pred t;"


def run(*arguments):
    command = [os.environ["ULPGATE_PRINT_PTX"], *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def listings(name, code, *side, before=""):
    """The bodies of a kernel that has the pointer p, by their headings."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "k.ptx")
        path.write_text(
            f'.file 1 "k.cu"\n{before}\n.entry k(.param .u64 to) {{ {REGISTERS}\n'
            f"ld.param.u64 p, [to];\n{code} }}"
        )
        done = run(name, path, *side)
    assert done.returncode == 0, done.stderr
    bodies = {}
    for line in done.stdout.splitlines():
        if " after pass " in line:
            body = bodies[line] = []
        else:
            body.append(line.strip())
    return bodies


class Print(unittest.TestCase):
    def assert_after(self, name, code, expected, *side, before=""):
        """Compares the last listing, which is the kernel's."""
        *_, body = listings(name, code, *side, before=before).values()
        self.assertEqual("\n".join(body), textwrap.dedent(expected).strip())

    def test_parse_turns_a_guard_into_a_branch_and_keeps_what_it_cannot_decode(self):
        self.assert_after(
            "parse",
            ".loc 1 7 1\n setp.ltu.ftz.f32 t, a, 0f3f800000;"
            "@!t st.shared.v2.u32 [p+8], {a, %tid.y}; txq.width.b32 c, [p];",
            """
            r10 = load-param.uint64_t r1
            r2 = mov r10
            r12 = compare.ltu.float.ftz r5, 0x3f800000 @7
            r9 = mov r12 @7
            branch.fusible r9 to L1 @7
            r13 = special %tid.y @7
            store.unsigned.shared r2, r5, r13 offset 8 @7
            L1:
            unsupported (txq.width.b32) @7
            return @7
            """,
        )

    def test_tidy_drops_jumps_to_the_next_line_and_unreachable_code(self):
        self.assert_after(
            "tidy",
            "bra A; trap; A: bra B; B: exit;",
            """
            exit
            """,
        )

    def test_inline_copies_the_callee(self):
        self.assert_after(
            "inline",
            "call (a), twice, (3); st.u32 [p], a;",
            """
            r10 = load-param.uint64_t r1
            r2 = mov r10
            r13 = mov 3
            r14 = add.int r13, r13
            r5 = mov r14
            branch to L1
            L1:
            store.unsigned r2, r5
            return
            """,
            before=".func (.reg .b32 y) twice(.reg .b32 x) { add.s32 y, x, x; ret; }",
        )

    def test_undefined_names_what_is_read_before_it_is_set(self):
        self.assert_after(
            "undefined",
            "st.u32 [p], b;",
            """
            r6 = undefined
            r10 = load-param.uint64_t r1
            store.unsigned r10, r6
            return
            """,
        )

    def test_constants_and_addresses_are_folded(self):
        self.assert_after(
            "keep",
            "mov.u32 a, %laneid; mul.wide.s32 q, a, 4; add.s64 r, p, q;"
            "mov.u32 b, 6; mul.lo.u32 c, b, 7; st.u32 [r+4], c;",
            """
            r10 = load-param.uint64_t r1
            r11 = special %laneid.x
            r4 = index.uint64_t.int r10, r11, 2
            store.unsigned r4, 42 offset 4
            return
            """,
        )

    def test_a_local_becomes_a_register(self):
        self.assert_after(
            "keep",
            ".local .b8 s[4]; ld.u32 a, [p]; st.local.u32 [s], a;"
            "ld.local.u32 b, [s]; st.u32 [p+4], b;",
            """
            r10 = load-param.uint64_t r1
            r12 = load.unsigned r10
            store.unsigned r10, r12 offset 4
            return
            """,
        )

    def test_an_overrun_local_stays_for_the_checker(self):
        self.assert_after(
            "keep",
            ".local .b8 s[4]; st.local.u32 [s+4], 1;",
            """
            store.unsigned local0+0, 1 offset 4
            return
            """,
        )

    def test_the_shipping_build_fuses_a_product_into_a_sum(self):
        self.assert_after(
            "keep",
            "ld.v2.f32 {a, b}, [p]; mul.f32 c, a, b; sub.f32 d, a, c; st.f32 [p], d;",
            """
            r10 = load-param.uint64_t r1
            r11, r12 = load.float r10
            r17 = apply(a negation).float r11
            r14 = apply(fma).float r17, r12, r11
            store.float r10, r14
            return
            """,
            "shipping",
        )

    def test_a_swap_loop_is_seen_through_calls_that_were_not_inlined(self):
        self.assert_after(
            "swap-loops",
            "ld.u32 a, [p]; ld.u32 c, [p+4]; call (b), same, (a); call swap, (p, b, c);",
            """
            r10 = load-param.uint64_t r1
            r11 = load.unsigned.strong.starts-swap r10
            r12 = load.unsigned r10 offset 4
            r6 = call r11, 0x3000000000000004 (same)
            call r10, r6, r12, 0x3000000000000005 (swap)
            return
            """,
            "shipping",
            before=".func (.reg .b32 y) same(.reg .b32 x) { mov.b32 y, x; ret; }"
            ".func swap(.reg .b64 at, .reg .b32 x, .reg .b32 y) { atom.cas.b32 _, [at], x, y; }",
        )

    def test_layout_turns_labels_into_distances(self):
        self.assert_after(
            "layout",
            "A: ld.volatile.u32 a, [p]; setp.eq.u32 t, a, 0; @t bra A;",
            """
            r3 = load-param.uint64_t r1
            r4 = load.unsigned.volatile.strong r3
            r5 = compare.eq.unsigned r4, 0
            branch r5 by -2
            return
            """,
        )

    def test_a_pass_that_comes_several_times_is_printed_each_time(self):
        headings = list(listings("scalarise", ""))
        self.assertEqual(headings, [f"k after pass {n}, scalarise" for n in (10, 15)])

    def test_each_build_of_a_port(self):
        case = Path(os.environ["ULPGATE_SOURCE"], "cases/softmax")
        analysis = run("layout", case).stdout
        self.assertIn("= shuffle.bfly", analysis)
        self.assertIn("= apply(exp).float", analysis)
        self.assertNotIn("(shipping)", analysis)
        self.assertIn("(shipping) after", run("layout", case, "shipping").stdout)

    def test_an_unknown_pass_gets_the_list_and_a_missing_file_its_name(self):
        refused = run("polish", "k.ptx")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("parse chart tidy callees inline", refused.stderr)
        missing = run("parse", "/absent/k.ptx")
        self.assertEqual(missing.returncode, 1)
        self.assertIn("/absent/k.ptx", missing.stderr)


if __name__ == "__main__":
    unittest.main()
