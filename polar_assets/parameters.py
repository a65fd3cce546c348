"""What assets take from the settings. A change in one makes the assets that name it stale."""

from dataclasses import dataclass, field
from functools import cached_property

from polar_assets.settings import Frustration
from polar_assets.study import Study
from polar_core.text.identity import OWN_ADAPTERS, identify
from polar_core.text.lexicon import Lexicon, load_lexicons


@dataclass(frozen=True)
class Model:
    name: str
    revision: str
    location: str | None = field(repr=False)
    """None for the default. Left out of the hash, so that a model's folder can move."""


@dataclass(frozen=True)
class Parameters:
    study: Study

    def _model(self, task: str, setting: str | None) -> Model:
        if setting and self.study.locate(setting).is_dir():
            setting = str(self.study.locate(setting))
        found = identify(task, setting)
        return Model(found.name, found.revision, found.source if setting else None)

    @cached_property
    def stance_model(self) -> Model | None:
        stance = self.study.settings.stance
        return self._model("stance", stance.model) if stance.source == "model" else None

    @cached_property
    def post_models(self) -> dict[str, Model]:
        language = self.study.settings.language
        chosen: dict[str, str | None] = {
            "toxicity": language.toxicity_model,
            "perplexity": language.perplexity_model,
        }
        return {t: self._model(t, name) for t, name in chosen.items() if t in language.features}

    @property
    def models(self) -> dict[str, Model]:
        stance: dict[str, Model] = {"stance": self.stance_model} if self.stance_model else {}
        return stance | self.post_models

    @property
    def english_tools(self) -> list[str]:
        """The default models and lexicons that the study uses."""
        english = (None, *OWN_ADAPTERS)
        defaults = [f"the {task} model" for task, m in self.models.items() if m.location in english]
        return defaults + (["the built-in lexicons"] if self.scalar else [])

    @property
    def scalar(self) -> bool:
        return "scalar" in self.study.settings.language.features

    @cached_property
    def lexicons(self) -> tuple[Lexicon, ...]:
        paths = [self.study.locate(path) for path in self.study.settings.language.lexicons]
        return load_lexicons(paths) if self.scalar else ()

    @property
    def toxicity_threshold(self) -> float:
        return self.study.settings.language.toxicity_threshold

    @property
    def scalar_threshold(self) -> float:
        return self.study.settings.language.scalar_threshold

    @property
    def sample(self) -> tuple[int | None, int]:
        """The size and seed of each month's sample. Without one, the seed changes nothing."""
        size = self.study.settings.language.sample
        return size, self.seed if size else 0

    @property
    def frustration(self) -> Frustration:
        return self.study.settings.frustration

    @property
    def frustration_method(self) -> str:
        return self.frustration.method

    @property
    def key(self) -> bytes | None:
        return self.study.author_key

    @property
    def seed(self) -> int:
        return self.study.settings.seed
