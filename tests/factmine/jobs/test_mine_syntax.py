"""What `mine code` and `mine errors` read from the syntax tree."""

import pytest

import factmine
from documents import write

pytestmark = pytest.mark.usefixtures("here")
LATE = ", if no earlier exit is taken."


def claims(recipe, name, code):
    return {fact.claim for fact in factmine.mine(recipe, write(name, code)).facts}


def test_each_exit_has_its_type_its_conditions_and_its_lines():
    code = """class Tank:
    MAX_LITRES = 40

    def fill(self, litres, rate=2):
        if litres < 0:
            raise ValueError(litres)
        elif self.shut:
            return 0
        if rate > 9:
            rate = 9
        return litres / rate
"""
    facts = factmine.mine("code", write("tank.py", code)).facts

    assert {fact.claim: fact.evidence_path.partition(":")[2] for fact in facts} == {
        "`Tank.MAX_LITRES` is set to `40`.": "2",
        "`Tank.fill` defaults `rate` to `2`.": "4",
        "`Tank.fill` raises `ValueError(litres)` when `litres < 0` is true.": "5-6",
        "`Tank.fill` returns `0` when `litres < 0` is false and `self.shut` is true.": "5-8",
        "`Tank.fill` sets `rate` to `9` when `rate > 9` is true" + LATE: "9-10",
        "`Tank.fill` returns `litres / rate`" + LATE: "4-11",
    }


@pytest.mark.parametrize(
    ("name", "code", "claim"),
    [
        (
            "a.go",
            "package a\nfunc (t *Tank) Open() error {\n err := t.lift()\n"
            " if err != nil { return err }\n return nil\n}",
            "`Tank.Open` returns `err` when `err != nil` is true after `err := t.lift()`.",
        ),
        (
            "a.rs",
            "impl Tank { fn level(&self) -> u8 { if self.dry { 0 } else { 7 } } }",
            "`Tank.level` returns `7` when `self.dry` is false.",
        ),
        (
            "a.rb",
            "def fill(n)\n  raise Dry unless n\nend",
            "`fill` raises `Dry` when `n` is false.",
        ),
        (
            "A.java",
            "class A { int f(int n) { switch (n) { case 1: case 2: return 5; } } }",
            "`A.f` returns `5` when `switch (n)` takes the branch `case 1` or `case 2`.",
        ),
        (
            "a.c",
            "int f() {\n#ifdef BIG\n return 2;\n#else\n return 3;\n#endif\n}",
            "`f` returns `3` when `#ifdef BIG` is false.",
        ),
        (
            "a.js",
            "function f(rows) { rows.map(row => { if (!row) return 1 }) }",
            "A function inside `f` returns `1` when `!row` is true.",
        ),
        ("a.py", '@app.get("/tanks")\ndef tanks(): ...', "`tanks` handles the route `GET /tanks`."),
        (
            "a.js",
            'router.post("/tanks", add)',
            "`a.js` declares the route `POST /tanks`, handled by `add`.",
        ),
        (
            "a.py",
            "def f(rows):\n for r in rows:\n  if r.old: continue\n  if r.dry: return r",
            "`f` returns `r` when `r.dry` is true, inside `for r in rows`" + LATE,
        ),
        ("a.py", 'sub.add_parser("drain")', "`a.py` declares the command `drain`."),
        (
            "a.py",
            'parser.add_argument("--rate", default=2)',
            "`a.py` declares the option `--rate`, which defaults to `2`.",
        ),
    ],
)
def test_behaviour_in_each_language(name, code, claim):
    assert claim in claims("code", name, code)


def test_a_request_to_a_route_is_no_route():
    assert claims("code", "a.js", 'client.get("/tanks", options)') == set()
    (route,) = claims("code", "a.js", 'app.get("/tanks", (request, reply) => reply.end())')
    assert "/tanks" in route


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        (
            "a.py",
            "def f():\n try: g()\n except Dry:\n  if shut: return 0\n  else: raise",
            {"`except Dry` in f returns or raises."},
        ),
        (
            "a.py",
            "try: g()\nexcept Dry:\n if shut: raise\n log.info(1)",
            {"`except Dry` in some cases logs and in some cases raises."},
        ),
        ("a.go", "package a\nfunc F() { if cherry != nil { eat() } }", set()),
        ("a.go", "package a\nfunc F() { if onError != nil { onError() } }", set()),
        ("a.rs", "fn f() { match k { ErrorKind::Dry => 1, Errand(x) => 2 }; }", set()),
        (
            "a.go",
            "package a\nfunc F() error { if e := g(); e != nil { return e }; return nil }",
            {"`if e := g(); e != nil` in F returns."},
        ),
        (
            "a.py",
            "try: f()\nexcept OSError: login(warned, math.log(2))",
            {"`except OSError` carries on."},
        ),
        (
            "a.js",
            "try { f() } catch (e) { log.warn(e); if (e.grave) throw e; later(() => { return }) }",
            {"`catch (e)` logs and in some cases raises."},
        ),
    ],
)
def test_handlers_go_by_syntax_and_whole_words(name, code, expected):
    assert claims("errors", name, code) == expected
