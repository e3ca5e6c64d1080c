"""The `[merge]` table of the configuration."""

from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field


class MergeSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    MULTILINGUAL: ClassVar[str] = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    ENGLISH: ClassVar[str] = "sentence-transformers/all-MiniLM-L6-v2"
    """The encoders that `init` and messages name. The second is smaller, and better in English."""

    representation: Literal["index", "dor", "tcor"] = "index"
    dimension: int = Field(default=4096, ge=64, le=65536)
    relations: bool = False
    encoder: str | None = Field(default=None, min_length=1)
    """A sentence encoder's folder, from that of the configuration, or its name on the hub."""

    def parsed_languages(self) -> list[str]:
        """The languages whose relations a build would parse, with what is installed now."""
        from crossvoc.core_vectors.syntax import MODELS, has_parser  # too heavy for `--help`

        return list(filter(has_parser, MODELS)) if self.relations else []
