"""A build hook that lets hatch-mypyc find the engine: it looks only in the wheel's first source folder."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EngineFirst(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sources = self.build_config.sources
        for folder in [folder for folder in sources if folder != "engine/"]:
            sources[folder] = sources.pop(folder)
