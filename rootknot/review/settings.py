"""What a results folder remembers from one review to the next."""

from contextlib import suppress

from pydantic import Field

from rootknot.results.store import Store
from rootknot.stored import DamagedError, Stored


class Settings(Stored):
    port: int = Field(default=0, ge=0, le=65535)  # so that a tab that stayed open finds the server
    blind: bool = False  # so that no tab ever shows names by surprise

    @classmethod
    def of(cls, store: Store) -> "Settings":
        with suppress(FileNotFoundError, DamagedError):
            return cls.load(store.review_file)
        return cls()

    @classmethod
    def change(cls, store: Store, **changes: int) -> None:
        if (changed := cls.of(store).model_copy(update=changes)) != cls.of(store):
            changed.save(store.review_file)
