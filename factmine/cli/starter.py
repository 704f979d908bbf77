"""What `factmine table` does when it is given no fields."""

import json
import sys

import factmine
from factmine.cli.options import OutputOptions, ReadingOptions
from factmine.cli.output import finish, print_message
from factmine.cli.progress import progress_bar
from factmine.errors import FactmineError, UsageError
from factmine.exports.ownership import OutputWriter
from factmine.exports.schema import as_yaml, schema_data


def write_starter(paths: list[str], reading: ReadingOptions, output: OutputOptions) -> None:
    path = output.output
    format = output.format or (path.suffix[1:].lower() if path else "yaml")
    if format not in ("json", "yaml", "yml"):
        raise UsageError("name --field or --schema; with neither, -o takes a .yaml or .json file")
    writer = OutputWriter("json" if format == "json" else "yaml", force=output.force)
    if path:
        writer.check(path)
    with progress_bar() as progress:
        starter = factmine.propose_fields(*paths, settings=reading.settings(progress))
    if not starter.fields:
        raise FactmineError(f"{', '.join(paths)}: no shared labels were found; name --field NAME")
    schema = schema_data(starter.fields)
    text = (
        json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
        if format == "json"
        else as_yaml(schema)
    )
    if path:
        writer.save(path, [text.encode()])
    else:
        sys.stdout.write(text)
    print_message(
        f"A starter schema{f' is in {path}' if path else ''}: edit it, and pass it as --schema."
    )
    finish(starter.coverage, told=False)
