"""Mine a repository or a set of documents by a recipe."""

from collections.abc import Callable, Iterator
from pathlib import Path

from factmine.errors import UsageError
from factmine.jobs.mine.feature_recipe import mine_features
from factmine.jobs.mine.source_code import mine_code
from factmine.jobs.mine.user_recipe import load_recipe, mine_by_recipe
from factmine.jobs.result import Result, conclude
from factmine.runtime.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine_facts.outcomes import Findings

_RECIPES: dict[str, tuple[Callable[[Run], Iterator[Findings]], str]] = {
    "todos": (lambda run: mine_code(run, "todos"), "Which comments mark work to do?"),
    "errors": (lambda run: mine_code(run, "errors"), "Where are errors handled?"),
    "code": (lambda run: mine_code(run, "code"), "What does the code do?"),
    "features": (mine_features, "Which features are listed?"),
}


def mine(
    recipe: PathLike,
    *paths: PathLike,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """Mine by a `recipe`: `todos`, `errors`, `features`, `code`, or the path of a recipe file."""
    if str(recipe) in _RECIPES:
        engine, question = _RECIPES[str(recipe)]
        with Run(paths, settings, model if str(recipe) == "code" else None) as run:
            return conclude(run, "mine", engine(run), question, has_model=model is not None)
    if not Path(recipe).is_file():
        raise UsageError(f"{recipe}: is no recipe; choose {', '.join(_RECIPES)} or a recipe file")
    loaded = load_recipe(Path(recipe), has_model=model is not None)
    with Run(paths, settings, model, excluding=Path(recipe)) as run:
        question = (
            loaded.question or f"What mentions {', '.join(loaded.keywords) or 'these fields'}?"
        )
        fields = tuple(field.name for field in loaded.fields) or None
        return conclude(
            run, "mine", mine_by_recipe(run, loaded), None if fields else question, fields=fields
        )
