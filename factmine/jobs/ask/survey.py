"""Answer a question across documents: fill a table, and have code sort, filter or count it."""

from dataclasses import replace

from factmine.jobs.ask.field_answers import FillCell, answer_by_fields, holders_of
from factmine.runtime.pipeline import examine_each
from factmine.runtime.run import Run
from factmine.tallying import Surveyed, SurveyTally, only_those_that_say
from factmine_extract.query.asked import Query
from factmine_extract.query.from_question import with_subject
from factmine_extract.query.from_survey import FieldSurvey
from factmine_extract.text.languages import WORDS
from factmine_facts.survey_rows import rows_of
from factmine_ingest.discovery import Source


def answer_by_survey(run: Run, survey: FieldSurvey, sources: list[Source]) -> Surveyed:
    tally = SurveyTally(survey)
    if not survey.subjects:
        counted = holders_of(run, survey.qualifier, sources) if survey.qualifier else sources
        if len(counted) < len(sources):
            tally.doubts.append(only_those_that_say(survey.qualifier))
        for column in (survey, *survey.filters):
            for found, _ in examine_each(run, dict.fromkeys(counted, FillCell(_query(column, "")))):
                tally.rows += rows_of(found.facts, "")
                tally.lacking += found.placeholders
    for subject in (*survey.subjects, *filter(None, [survey.rival])):
        query, coverage = _query(survey, subject), run.coverage_from_now()
        named = answer_by_fields(run, query, sources, use_model=True)
        tally.rows += rows_of(named.found.facts, subject)
        tally.lacking += named.or_absent(query.question, coverage()).placeholders
    return tally.answer()


def _query(survey: FieldSurvey, subject: str) -> Query:
    query = survey.query
    if not WORDS.phrases("ask.period").search(query.field.at or ""):
        # Accounts print the year before beside each figure.
        latest = f"{query.field.at or query.subject} {next(WORDS.entries('ask.latest'))}"
        query = replace(query, field=query.field.model_copy(update={"at": latest.strip()}))
    return with_subject(query, subject) if subject and subject != query.subject else query
