"""The markup of Office text that is known to leave its meaning alone. Any other is a doubt."""

from factmine_ingest.readers.html.html_elements import names_in
from factmine_ingest.readers.html.html_styles import not_known

WORD = names_in(
    """r t rPr tab ptab br cr noBreakHyphen softHyphen sym drawing pict object fldChar instrText
    lastRenderedPageBreak commentReference annotationRef footnoteReference endnoteReference
    footnoteRef endnoteRef separator continuationSeparator AlternateContent ruby
    hyperlink ins moveTo sdt sdtContent smartTag smartTagPr customXml customXmlPr fldSimple
    oMathPara dir bdo
    rStyle rFonts font b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint
    noProof snapToGrid vanish specVanish webHidden color spacing w kern position sz szCs highlight
    u effect bdr shd fitText vertAlign rtl cs em lang eastAsianLayout oMath rPrChange
    glow reflection textOutline textFill scene3d props3d ligatures numForm numSpacing
    stylisticSets cntxtAlts"""
)
"""The elements around a run, in it and in its properties (ECMA-376 17.3.2, 17.3.3; Word 2010)."""
DRAWING = names_in(
    """pPr endParaRPr r br fld m AlternateContent
    ln solidFill gradFill blipFill pattFill grpFill effectLst effectDag highlight uLnTx uLn
    uFillTx uFill latin ea cs sym hlinkClick hlinkMouseOver rtl extLst"""
)
"""The elements in a paragraph and in a run's properties (ECMA-376 21.1.2)."""

_PICTORIAL = ("dings", "dingbat", "mt extra", "marlett", "math")
"""Parts of the names of fonts that show other signs than the letters typed."""
_DECODED = ("wingdings", "cambria math")


def doubt_about(names: set[str], harmless: frozenset[str], font: str) -> str:
    if unknown := names - harmless - {""}:
        return not_known("markup", min(unknown))
    font = font.lower()
    is_pictorial = font not in _DECODED and any(part in font for part in _PICTORIAL)
    return not_known("font", font) if is_pictorial else ""
