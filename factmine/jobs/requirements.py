"""List every requirement."""

from factmine.pipeline import Job, mine
from factmine.results import Result
from factmine.run import PathLike
from factmine.settings import ModelSettings, Settings
from factmine_extract.rules.requirements import propose_requirements


def requirements(
    *paths: PathLike,
    about: str | None = None,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """Mine the requirements of files and folders, or only those `about` a topic.

    The rules read every document. A `model` reads them too, and adds what the rules missed.
    """
    topic = "" if about is None else f" about {about}"
    question = (
        f"Which requirements, recommendations, permissions and prohibitions{topic} are stated?"
    )
    return mine(Job(question, propose_requirements, about), paths, settings, model)
