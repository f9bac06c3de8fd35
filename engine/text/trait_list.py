"""A few Traits on one line, as in `Depth 2d6, Duty d10, Watchful d8`. Each takes its likeliest kind."""

from collections.abc import Sequence
from dataclasses import replace

from engine.campaign.lead import Lead, fit_values, make_lead
from engine.campaign.settings import Game, Settings
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import DEPTH, LUCK, RESOURCES, Kind, Mark, Trait
from engine.text.markup import shown, undecorated
from engine.text.ratings import pieces, rating_in, split_parts
from engine.text.sheet_labels import read_depth
from engine.text.sheet_questions import is_like, likeliest_kinds
from engine.text.trait_line import read_trait, stated_kind


def read_minor_feature(name: str, text: str, settings: Settings, cast: Sequence[Lead]) -> Lead:
    """Makes a Feature from a list of Traits. `cast` are those whom a Relationship could be with."""
    lead = replace(make_lead(name, settings), feature=True, traits=())
    listed = _split_list(text)
    for piece in listed:
        if depth := _find_depth(piece):
            settings.require(Game.SMALLVILLE)
            if lead.depth:
                raise Refusal("You gave Depth twice. Keep one.")
            lead = replace(lead, depth=depth)
        else:
            lead = lead.adding(_read_listed(piece, settings, cast))
    if not lead.depth and (not listed or any(each.kind is not Kind.SIGNATURE for each in lead.traits)):
        example = "Depth 2d6, Duty d10, Watchful d8" if settings.smallville else "Riot Armour 3, Baton 2"
        raise Refusal(f"A Minor Feature needs {'Depth' if listed else 'Traits'}, as in {example}.")
    return fit_values(lead, settings)


def read_signature_lead(name: str, signature: str, others: str, luck: str, settings: Settings) -> Lead:
    """Makes a Lead from the fields of New Lead, such as `Card Sharp 4`, `Rapier 2, Charm 1` and `Good 2`."""
    lead, numbers_only = make_lead(name, settings), replace(settings, game=Game.SIGNATURE)
    best, rest, lucks = (
        [_read_listed(piece, numbers_only, ()) for piece in _split_list(text)]
        for text in (signature, others, luck)
    )
    if len(best) != 1 or best[0].mark not in (Mark.NONE, Mark.SIGNATURE):
        raise Refusal("Give one Signature Trait, as in Card Sharp 4. The rest go under Other Traits or Luck.")
    for trait in (replace(best[0], mark=Mark.SIGNATURE), *rest, *map(_mark_luck, lucks)):
        lead = lead.adding(trait)
    return lead


def _mark_luck(trait: Trait) -> Trait:
    for mark in LUCK:
        if names.is_same(f"{trait.name} luck", mark):
            return Trait(trait.kind, mark.title(), trait.rating, mark=mark)
    if trait.mark not in LUCK:
        raise Refusal("Say which kind of Luck it is: Good Luck 2, Bad Luck 2 or Interesting Luck 2.")
    return trait


def _split_list(text: str) -> list[str]:
    parts = (part for line in text.splitlines() for _, part in split_parts(undecorated(line).text))
    listed = [piece for part in parts if part.strip() for piece in pieces(part.strip(), None)]
    limits.check_count(len(listed), limits.TRAITS, "Traits on a sheet")
    return listed


def _find_depth(text: str) -> Die | None:
    rating = rating_in(text, Kind.EXTRA)
    rest = text[: rating.start()] + text[rating.end() :] if rating else ""
    return read_depth(rating[0]) if rating and names.is_same(names.simplify(rest), DEPTH) else None


def _read_listed(text: str, settings: Settings, cast: Sequence[Lead]) -> Trait:
    """Parses one Trait of a Minor Feature. Unless brackets give its kind, that is guessed."""
    stated, dice = stated_kind(text), rating_in(text, None)
    if dice and not settings.smallville:
        raise Refusal(f"Rate {shown(text)} with a plain number, as in Riot Armour 3.")
    is_number = dice is None and settings.signature
    kind = stated or (Kind.SIGNATURE if is_number else Kind.DISTINCTION)
    if dice and not stated and dice[0].startswith("2"):
        kind = Kind.EXTRA
    if not (rating := rating_in(text, kind)):
        example = "Watchful d8" if settings.smallville else "Riot Armour 3"
        raise Refusal(f"{shown(text)} has no rating. Put one after the name, as in {example}.")
    settings.require(Game.SIGNATURE if kind is Kind.SIGNATURE else Game.SMALLVILLE)
    trait = read_trait(rating, kind)
    settings.require_unreserved(trait.name)
    if value := names.find_name(settings.values, trait.name):
        if kind not in (Kind.VALUE, Kind.DISTINCTION) or stated is Kind.DISTINCTION:
            raise Refusal(f"{value} is one of this campaign's Values. Give it one die, as in {value} d8.")
        return replace(trait, kind=Kind.VALUE, name=value)
    if kind is Kind.VALUE:
        raise names.make_unknown_error(trait.name, settings.values, "This campaign has no Value")
    if stated or kind is Kind.SIGNATURE:
        return trait
    if kind in RESOURCES:
        return replace(trait, kind=likeliest_kinds(trait, RESOURCES, (), None)[0])
    is_someone = any(is_like(trait.name, each.name) for each in cast)
    return replace(trait, kind=Kind.RELATIONSHIP) if is_someone else trait
