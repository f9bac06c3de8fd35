"""A roll in play, with all that has been done to it since."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.core.dice import Dice, Die, Face
from engine.core.rooms import TABLE, Venue
from engine.smallville import results
from engine.smallville.stress import Adjustment


@dataclass(frozen=True, slots=True)
class Roll:
    """A roll's dice, with all that has been done to it since.

    `faces` is the main pool, `resources` holds each Resource's dice, and `trouble` is Trouble's opposing
    roll.
    `statements` pairs the name of each Drive rolled with its statement.
    `number` is the number to beat, if there is one.
    `kept` and `trouble_kept` are how many dice count in each side's total.
    `bought` and `eased` are the positions of the 1s already used, in `all_faces` and in `trouble`.
    `aid` has one die from each helper. If this roll is itself aid, `aiding` is the Lead that it helps.
    `interfering` is the turn of the Contest that it tries to halt.
    `used` holds the `key` of each trigger that has rerolled it.
    `void` is set if it was undone, so that it can be seen but not acted on.
    `blind` is set if it is secret even from its roller.
    """

    faces: tuple[Face, ...]
    resources: tuple[tuple[Face, ...], ...] = ()
    statements: tuple[tuple[str, str], ...] = ()
    label: str = ""
    bonus: int = 0
    number: int | None = None
    trouble: tuple[Face, ...] = ()
    id: int = 0
    episode: int = 0
    roller: str | None = None
    lead: int | None = None
    contest: int | None = None
    kept: int = results.KEPT
    bought: tuple[int, ...] = ()
    eased: tuple[int, ...] = ()
    inflicted: bool = False
    secret: bool = False
    void: bool = False
    challenged: tuple[str, ...] = ()
    exploiting: str = ""
    exploited: str = ""
    """The Limit against which the Trait `exploiting` was tripled, if that is known."""
    aid: tuple[Face, ...] = ()
    aiding: int | None = None
    interfering: int | None = None
    trouble_kept: int = results.KEPT
    used: tuple[str, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    blind: bool = False
    venue: Venue = TABLE
    crowd: int | None = None
    """The id of the group Test or Showdown that this roll is part of."""

    @property
    def is_in_showdown(self) -> bool:
        return self.crowd is not None and self.number is None and not self.by_trouble

    @property
    def by_trouble(self) -> bool:
        """Whether only Trouble's dice were rolled, to set a Test's number or to answer a Contest."""
        return not (self.faces or self.resources)

    @property
    def all_faces(self) -> tuple[Face, ...]:
        return self.faces + tuple(face for group in self.resources for face in group)

    @property
    def highest(self) -> Face:
        return max(self.all_faces, key=lambda face: face.value)

    @property
    def counted(self) -> list[int]:
        """The positions in `all_faces` of the dice that make the total.

        If the roll was made to aid someone, only its highest die counts.
        """
        if self.aiding is not None:
            return results.rank_faces(self.all_faces)[:1]
        counted = results.rank_faces(self.faces)[: self.kept]
        start = len(self.faces)
        for group in self.resources:
            counted += [start + at for at in results.rank_faces(group)[:1]]
            start += len(group)
        return counted

    @property
    def total(self) -> int:
        if self.by_trouble:
            return self.trouble_total
        faces = self.all_faces
        return sum(faces[at].value for at in self.counted) + self.bonus + results.sum_all(self.aid)

    @property
    def trouble_total(self) -> int:
        return results.sum_best(self.trouble, self.trouble_kept)

    @property
    def can_lead_to_stress(self) -> bool:
        """Whether this roll can still deal Stress. Aid, interference and a Contest's rolls cannot."""
        for_another = (self.contest, self.aiding, self.interfering) != (None, None, None)
        return not (for_another or self.inflicted or self.by_trouble) and (self.failed or self.total > 0)

    @property
    def next_face(self) -> Face | None:
        """The die that a Plot Point would add."""
        return next((self.faces[at] for at in results.rank_faces(self.faces)[self.kept :]), None)

    @property
    def next_trouble_face(self) -> Face | None:
        return next((self.trouble[at] for at in results.rank_faces(self.trouble)[self.trouble_kept :]), None)

    @property
    def against(self) -> int | None:
        return self.trouble_total if self.trouble and not self.by_trouble else self.number

    @property
    def failed(self) -> bool:
        return self.against is not None and not results.beats(self.total, self.against)

    @property
    def ones_for_sale(self) -> dict[Die, int]:
        """For each size, the position of a 1 that the GM has not bought yet."""
        ones = [(Die(f.sides), at) for at, f in enumerate(self.all_faces) if f.value == 1]
        return {die: at for die, at in reversed(ones) if at not in self.bought}

    @property
    def trouble_ones(self) -> list[int]:
        """The positions of Trouble's unused 1s, smallest die first."""
        ones = (at for at, face in enumerate(self.trouble) if face.value == 1 and at not in self.eased)
        return sorted(ones, key=lambda at: self.trouble[at].sides)

    @property
    def stress_pool(self) -> Dice:
        """The dice that the roller rerolls to inflict Stress: the pool without its 1s or Resources."""
        return results.drop_ones(self.trouble if self.by_trouble else self.faces)

    def list_adjustments(self, *, own: bool) -> tuple[Adjustment, ...]:
        """Lists the Increases and Decreases for the roller's own Stress, or else for their opponent's."""
        return tuple(each for each in self.adjustments if each.own in (own, None))

    def renaming(self, renamed: Mapping[str, str]) -> "Roll":
        """Returns the roll with its Traits under their new names."""

        def named(faces: tuple[Face, ...]) -> tuple[Face, ...]:
            return tuple(replace(face, source=renamed.get(face.source, face.source)) for face in faces)

        return replace(
            self,
            faces=named(self.faces),
            resources=tuple(map(named, self.resources)),
            statements=tuple((renamed.get(name, name), text) for name, text in self.statements),
            challenged=tuple(renamed.get(name, name) for name in self.challenged),
            exploiting=renamed.get(self.exploiting, self.exploiting),
        )

    def with_face(self, at: int, face: Face) -> "Roll":
        """Returns the roll with the die at position `at` of `all_faces` replaced."""
        faces = iter((*self.all_faces[:at], face, *self.all_faces[at + 1 :]))
        pool = tuple(next(faces) for _ in self.faces)
        resources = tuple(tuple(next(faces) for _ in group) for group in self.resources)
        return replace(self, faces=pool, resources=resources)
