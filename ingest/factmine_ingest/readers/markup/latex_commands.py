"""What the commands of LaTeX, and of its common packages, mean for the text."""

from factmine_ingest.readers.html.html_elements import names_in
from factmine_ingest.readers.markup.rendering import INCLUDED


def _each(names: str, value: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), value)


HEADINGS = {
    "title": 1,
    "part": 1,
    "chapter": 1,
    "section": 2,
    "subsection": 3,
    "subsubsection": 4,
    "paragraph": 5,
    "subparagraph": 6,
}
PARAGRAPHS = ("author", "date", "caption", "par")
FRONT_MATTER = ("title", "author", "date")
LEFT_OUT = _each("input include subfile lstinputlisting includepdf", INCLUDED) | {
    "includegraphics": "pictures",
    "todo": "comments",
}

_COMMANDS = (
    # Names; their arguments, of which "[" and "*" may be missing; and the HTML that they make.
    (
        "textbf textit textsl textsc texttt textrm textsf textnormal emph underline uline",
        "{",
        "{0}",
    ),
    ("mbox fbox text mathrm mathbf mathit mathsf operatorname ensuremath url hl", "{", "{0}"),
    ("textsuperscript", "{", "<sup>{0}</sup>"),
    ("textsubscript", "{", "<sub>{0}</sub>"),
    ("sout st xout cancel", "{", "<del>{0}</del>"),
    ("deleted", "[{", "<del>{1}</del>"),
    ("replaced", "[{{", "<del>{2}</del> {1}"),
    ("added num makecell thead shortstack", "[{", "{1}"),
    ("href textcolor colorbox", "[{{", "{2}"),
    ("multicolumn multirow resizebox", "{{{", "{2}"),
    ("frac dfrac tfrac", "{{", "({0})/({1})"),
    ("ref eqref autoref cref Cref pageref nameref", "*{", "[{1}]"),
    ("cite citep citet", "*[[{", "[{3}]"),
    ("item", "[", "{0} "),
    ("SI qty", "[{{", "{1} {2}"),
    ("SIrange qtyrange", "[{{{", "{1} – {2} {3}"),
    ("si unit", "[{", "{1}"),
    ("\\", "*[", "<br>"),
    ("newline linebreak", "", "<br>"),
    ("quad qquad hfill , ; :", "", " "),
    ("hspace vspace", "*{", " "),
    ("label index cline color rowcolor cellcolor pagestyle thispagestyle pagenumbering", "[{", ""),
    ("bibliography bibliographystyle usepackage documentclass hypersetup phantom", "[{", ""),
    ("setlength setcounter addtocounter", "{{", ""),
    ("addcontentsline", "{{{", ""),
    ("toprule midrule bottomrule addlinespace", "[", ""),
    ("hline endhead endfirsthead endfoot endlastfoot centering raggedright raggedleft", "", ""),
    ("maketitle tableofcontents listoffigures listoftables appendix noindent indent", "", ""),
    ("newpage clearpage cleardoublepage pagebreak smallskip medskip bigskip vfill", "", ""),
    ("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge", "", ""),
    ("bf it em rm tt sc bfseries itshape ttfamily left right protect xspace relax ! - / @", "", ""),
)
WORDING = {name: html for names, _, html in _COMMANDS for name in names.split()}
ARGUMENTS = (
    {name: arguments for names, arguments, _ in _COMMANDS for name in names.split()}
    | dict.fromkeys((*HEADINGS, *LEFT_OUT, "author", "date", "caption", "footnote"), "*[{")
    | {"def": "{{"}
)

LISTS = ("itemize", "enumerate", "description")
COUNTERS = {"\\alph": "a", "\\Alph": "A", "\\roman": "i", "\\Roman": "I", "\\arabic": "1"}
TABLES = ("tabular", "tabularx", "tabulary", "longtable", "xltabular")
VERBATIM = ("verbatim", "lstlisting", "minted")
EQUATIONS = ("equation", "align", "gather", "multline", "eqnarray", "displaymath")
HARMLESS = names_in(
    """document abstract center flushleft flushright quote quotation small footnotesize
    titlepage landscape appendices subequations theorem definition requirement"""
)
UNREAD_ENVIRONMENTS = ("comment", "tikzpicture", "picture")
ENVIRONMENTS = (
    _each("itemize enumerate description table table* figure figure*", "[")
    | _each("tabular longtable minipage multicols thebibliography", "[{")
    | _each("tabular* tabularx tabulary xltabular", "{[{")
)

QUANTITIES = ("SI", "qty", "SIrange", "qtyrange", "si", "unit")
_UNITS = """
pico=p nano=n micro=µ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T
metre=m meter=m gram=g kilogram=kg tonne=t second=s minute=min hour=h day=d litre=L liter=L
ampere=A volt=V watt=W ohm=Ω farad=F henry=H hertz=Hz joule=J newton=N pascal=Pa bar=bar
kelvin=K celsius=°C degreeCelsius=°C degree=° radian=rad mole=mol tesla=T lux=lx decibel=dB
percent=% bit=bit byte=B per=/ squared=² cubed=³
kg=kg mm=mm cm=cm km=km m=m s=s ms=ms V=V A=A W=W kW=kW Hz=Hz
"""
UNITS = dict(pair.split("=") for pair in _UNITS.split())
