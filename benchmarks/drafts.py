"""Check drafts made from the specifications' own requirements: half true, half altered."""

import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from mining import by_confidence, tally_confidence
from product import Row, result
from text import ratio, squash

OTHER_UNITS = {"bits": "bytes", "seconds": "minutes", "minutes": "hours", "hours": "days"}
OTHER_UNITS |= {"days": "weeks", "octets": "bits", "characters": "bytes", "bytes": "bits"}
MODAL = r"\b(shall|must|should|SHALL|MUST|SHOULD)"


def truthful(sentence: str, chance: random.Random) -> str:
    """Move an opening phrase to the end, or leave out an aside or a last clause."""
    body = sentence.rstrip(".")
    forms = [re.sub(r" \([^()]*\)", "", body)]
    if found := re.fullmatch(r"((?:If|When|In|For|Before|After|Upon) [^,]{8,}), (.{25,})", body):
        forms.append(f"{found[2][0].upper()}{found[2][1:]}, {found[1][0].lower()}{found[1][1:]}")
    if found := re.match(
        r"(.{40,}?)(?:,| in order to| so that| such as| because| to prevent) ", body
    ):
        forms += [found[1]] if re.search(MODAL + "|^Verify", found[1]) else []
    changed = [form for form in forms if form != body]
    return chance.choice(changed or forms) + "."


def falsified(sentence: str, chance: random.Random) -> str | None:
    units = "|".join(OTHER_UNITS)
    forms = [
        re.sub(r"(?<![\w.-])\d+(?![\w.-])", lambda m: str(int(m[0]) * 2 + 7), sentence, count=1),
        re.sub(rf"(?<=\d )({units})", lambda m: OTHER_UNITS[m[1]], sentence, count=1),
        re.sub(r" (?:not|NOT|never)\b", "", sentence, count=1),
        re.sub(MODAL + r" (?!not|NOT)", r"\1 not ", sentence, count=1),
    ]
    changed = [form for form in forms if form != sentence]
    return chance.choice(changed) if changed else None


def generated(docs: dict[Path, list[Row]], each: int = 40) -> Row:
    chance, tally = random.Random(4), Counter()
    for doc, rows in docs.items():
        texts = sorted({" ".join(r["text"].split()) for r in rows if r.get("match", 100) == 100})
        single = [t for t in texts if re.fullmatch(r"[A-Z](?:(?!\. |[*_`<\[]).){40,300}\.", t)]
        picked = chance.sample(single, min(each, len(single)))
        true = {truthful(sentence, chance) for sentence in picked[::2]}
        false = {falsified(truthful(sentence, chance), chance) for sentence in picked[1::2]} - {
            None
        }
        if not true:
            continue
        lines = sorted(true | false)
        chance.shuffle(lines)
        with tempfile.NamedTemporaryFile("w", suffix=".md") as draft:
            draft.write("\n\n".join(lines))
            draft.flush()
            checked = result("check", draft.name, doc)
        backed = {squash(fact["claim"]): fact["confidence"] for fact in checked["facts"]}
        refuted = {
            squash(p["question"]) for p in checked["placeholders"] if p["reason"] == "contradicted"
        }
        for line in lines:
            kind = "true" if line in true else "false"
            tally[kind] += 1
            tally[f"{kind}_contradicted"] += squash(line) in refuted
            if confidence := backed.get(squash(line)):
                tally[f"{kind}_backed"] += 1
                tally_confidence(tally, confidence, line in true)
    counts = ("true", "true_contradicted", "false", "false_backed", "false_contradicted")
    share = {"true_backed": ratio(tally["true_backed"], tally["true"])}
    return share | {name: tally[name] for name in counts} | by_confidence(tally)
