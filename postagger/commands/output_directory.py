"""Names the files that `tag --output-dir` writes."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from postagger.commands.inputs import InputFile
from postagger.commands.output_file import stat_file
from postagger.errors import PostaggerError
from postagger.io.compression import strip_compression_suffix
from postagger.io.text_reader import describe_os_error


def name_output_files(directory: str, files: Sequence[InputFile], extensions: Sequence[str]) -> list[str]:
    """Return a path in `directory` for each of `files`: its relative path, with its entry of `extensions`.

    Where two names would be equal, as for a.txt and a.md, the extension is appended instead.
    Raises `PostaggerError` if they are still equal, or if a path is one of `files`.
    """
    paths = [
        _replace_extension(file.relative_path, extension) for file, extension in zip(files, extensions, strict=True)
    ]
    path_counts = Counter(paths)
    input_names = {(status.st_dev, status.st_ino): file.name for file in files if (status := stat_file(file.name))}
    outputs: dict[str, InputFile] = {}
    for file, path, extension in zip(files, paths, extensions, strict=True):
        is_unique = path_counts[path] == 1 or path == file.relative_path
        output = str(Path(directory, path if is_unique else f"{file.relative_path}{extension}"))
        if output in outputs:
            raise PostaggerError(
                f"{output}: both {outputs[output].name} and {file.name} would be written there; "
                "rename one, or pass the directory that contains both"
            )
        if (status := stat_file(output)) and (name := input_names.get((status.st_dev, status.st_ino))):
            raise PostaggerError(f"{output}: writing there would destroy the input {name}; choose another --output-dir")
        outputs[output] = file
    return list(outputs)


def check_output_directory(directory: str, input_names: Sequence[str]) -> None:
    """Raise `PostaggerError` if `directory` is an input, since a second run would then tag the first run's output."""
    status = stat_file(directory)
    for name in input_names:
        if status and (input_status := stat_file(name)) and os.path.samestat(status, input_status):
            raise PostaggerError(f"{directory}: this is also an input; choose another --output-dir, or a subdirectory")


def create_parent_directories(outputs: Sequence[str]) -> None:
    """Create the directories that `outputs` are in. Raises `PostaggerError` if that fails."""
    for directory in sorted({Path(output).parent for output in outputs}):
        try:
            directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise PostaggerError(f"{directory}: cannot create this directory: {describe_os_error(error)}") from None


def _replace_extension(path: Path, extension: str) -> Path:
    path = strip_compression_suffix(path)
    has_extension = path.suffix[1:].isascii() and path.suffix[1:].isalpha()  # unlike the .01 of 1998.01
    return path.with_suffix(extension) if has_extension else path.with_name(path.name + extension)
