"""The wording by which one statement, on its own, shows itself a requirement."""

import re

from factmine_extract.statements.conventions import Convention
from factmine_extract.statements.usage import Phrasing
from factmine_extract.text.imperatives import find_order
from factmine_extract.text.languages import WORDS, Language
from factmine_extract.text.modality import Modal, find_modals, find_undertakings
from factmine_extract.text.subjects import main_clause_starts, subject_before

_POSSIBILITY = WORDS.regex("requirements.possibility", re.NOFLAG)
_ASIDE = re.compile(
    rf"\b{WORDS.pattern('requirements.subordinators')}\b(?: [^\s,]+){{0,3}} $", re.IGNORECASE
)
_REQUIRED_OUTCOME = WORDS.phrases("requirements.required_outcome")
_ADVISING = WORDS.regex("requirements.advising_modal")
_INVERSION = WORDS.regex("requirements.inverted_condition")
_ABOUT_THE_TEXT = WORDS.regex("requirements.about_the_text")
_RULE = re.compile(rf"\b{WORDS.pattern('requirements.present_tense_rule')}\b")
_SOURCE_CODE = re.compile(r"[{}]|\);|;$")
_RUN_IN_NAME = re.compile(r"(?:[^\s:.]+ ){0,5}[^\s:.]+ ?: (?=\S)")
_SPECIFIES = WORDS.regex("requirements.specified_value", re.NOFLAG)
_PARTICULARS = WORDS.phrases("requirements.particulars")


def normative_modals(text: str, language: Language, convention: Convention) -> list[Modal]:
    """Return the modals that state a rule, by the document's convention and by their use."""
    modals = find_modals(text, language)
    if convention.capitals_only:
        return [modal for modal in modals if modal.capitals]
    if convention.capitals_preferred:
        return [modal for modal in modals if modal.capitals or modal.binds]
    return [modal for modal in modals if modal.capitals or not _describes(modal, text)]


def main_modals(sentence: str, modals: list[Modal], language: Language) -> list[Modal]:
    """Drop the modals of subordinate clauses: "The State may decide that banks shall report"."""
    if len(modals) < 2:
        return modals
    lists = language.lists
    starts = main_clause_starts(sentence, language)
    opens = lists.phrases("text.conditions"), lists.phrases("requirements.opens_subordinate")
    if any(pattern.match(sentence) for pattern in opens) and starts[1:]:
        modals = [modal for modal in modals if modal.start >= starts[1]] or modals
    relative = lists.regex("requirements.relative_before_verb")
    modals = [m for m in modals if not relative.search(sentence[: m.start][-40:])] or modals
    main = modals[:1]
    for modal in modals[1:]:
        between = sentence[main[-1].end : modal.start]
        is_subordinate = lists.phrases("requirements.opens_subordinate").search(between)
        if not is_subordinate or lists.regex("requirements.resumes_main").search(between):
            main.append(modal)
    return main


def undertakes(text: str, language: Language, usage: Phrasing, *, is_expected: bool) -> bool:
    """Whether the future tense, or a party's present, is used as others use "shall".

    `is_expected`: the document says so of "will", or the text stands among requirements."""
    lists = language.lists
    relative = lists.regex("requirements.relative_before_verb")
    for verb in find_undertakings(text, language):
        before = text[: verb.start]
        if relative.search(before[-40:]) or lists.regex("requirements.forecast").match(
            text, verb.end
        ):
            continue
        if usage.binds_parties:
            return True
        subject = subject_before(before, language) or ""
        is_state = lists.regex("requirements.state_verbs").match(text, verb.end)
        is_bound = (subject.lower() in usage.subjects and not is_state) or _is_product(subject)
        if not verb.weak and (is_expected or is_bound):
            return True
    acting = lists.regex("parties.acting_in_present")
    starts = main_clause_starts(text, language) if usage.binds_parties else []
    return text.endswith((".", ":", ";")) and any(acting.match(text, start) for start in starts)


def states_rule(text: str) -> bool:
    """Whether it is in the present tense in which specifications lay down behaviour."""
    return _RULE.search(text) is not None and not _SOURCE_CODE.search(text)


def is_imperative(text: str, language: Language) -> bool:
    order = find_order(text, language)
    return order is not None and order.is_sure


def is_named_value(text: str) -> bool:
    """Whether it is a line such as "Finish: matt black". "Telephone: ..." does not count."""
    name = _RUN_IN_NAME.match(text)
    return name is not None and not _PARTICULARS.search(name[0])


def specifies_value(text: str) -> bool:
    """Whether the text holds a standard, a limit or a measure."""
    return _SPECIFIES.search(text) is not None


def _is_product(subject: str) -> bool:
    return WORDS.phrases("requirements.products").fullmatch(subject.rpartition(" ")[2]) is not None


def _describes(modal: Modal, text: str) -> bool:
    word = text[modal.start : modal.end].lower()
    if modal.binds and " " not in word:
        return False
    # In "the data that is required by ...", the modal only says which data.
    if _ASIDE.search(text, max(modal.start - 60, 0), modal.start) and (modal.weak or " " in word):
        return not _REQUIRED_OUTCOME.search(text[: modal.start])
    if _ADVISING.fullmatch(word):
        inverted = _INVERSION.search(text, max(modal.start - 2, 0))
        return bool(_ABOUT_THE_TEXT.match(text) or (inverted and inverted.start() <= modal.start))
    return modal.weak and _POSSIBILITY.match(text, modal.end) is not None
