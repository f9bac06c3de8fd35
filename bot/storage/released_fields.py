"""The fields that a campaign file of each released format must hold. Rolls are in no file."""

from functools import cache

_CHANGES: dict[int, dict[str, str]] = {
    1: {
        "Campaign": "name settings episode gms away using pool_open pool trouble leads requests contests",
        "Settings": (
            "game advances growth_spent step_back heritage_helps_itself values stresses "
            "plot_points wild_points max_bonus refresh heart_points vote_hours"
        ),
        "Episode": "number id title ended",
        "Purse": "wild heart",
        "Lead": (
            "name id player feature side heroic notes traits stress growth plot purse bonus "
            "bonus_id scene deeds"
        ),
        "Trait": "kind name rating text down heritage mark effects notes uses advanced",
        "Stress": "name die out",
        "TagScene": "id framing begun finished tried_step_up tried_new spent offer",
        "Offer": "id advance",
        "Advance": "kind name to heritage text",
        "Deed": "episode did trait before after",
        "Request": "id lead asker currency points expires reason complication approver reacted said",
        "Complication": "trait becomes problems opportunities",
        "Contest": "id turn last other stakes",
        "Contestant": "lead total typed pool challenged",
    },
    2: {
        "Campaign": "scene latest_rolls times_rolled season rooms introduced sketch pathways",
        "Settings": "plot_rules remind_hours",
        "Lead": "aid details gained hidden walk",
        "Trait": "out_of_action id",
        "TagScene": "room",
        "Advance": "effect",
        "Room": "id privacy",
        "Deed": "statement_before statement_after opponent stakes order room secret_roll",
        "Face": "sides value source",
        "Detail": "name die",
        "Walk": "at pace taken",
        "Progress": "stage step paths source later finished",
        "Shape": "kind name lead",
        "Taken": "before was now line new_shape caught_up",
        "Line": "source target label",
        "Contest": "test halted_by stress",
        "Contestant": "roll picks reroll given spent adjustments goes_on -typed -pool",
        "Pick": "source name die kind id owner count",
        "Adjustment": "increase kinds trigger",
        "EpisodeRecord": "id episode sheets times_rolled",
        "Sketch": "shapes lines",
        "Pathways": "id chart begun",
    },
    3: {
        "Campaign": (
            "ordinary_channels introduced_in thread_scenes played_scenes latest_in_threads story portraits "
            "cast_order crowds"
        ),
        "Episode": "season",
        "Lead": "held_in rolled_in_scene portrait retired depth",
        "Stress": "fed_growth_in",
        "Deed": "trait_id",
        "Contestant": "stakes paid_for",
        "Passage": "kind text name leads portrait author subject screened id episode scene thread room at",
        "Portrait": "digest jpeg giver",
        "Crowd": "id entrants stakes to_beat closed thread",
        "Entrant": "lead total roll failed reroll given dropped_out stressed",
        **dict.fromkeys(("Offer", "Face", "Request", "Contest"), "thread"),
    },
    4: {
        "Campaign": (
            "scenes clashes home shared deleted_threads gm_notes "
            "-scene -latest_rolls -rooms -thread_scenes -played_scenes -latest_in_threads"
        ),
        "Lead": "meanings hearts_pooled",
        "TagScene": "during",
        "Venue": "channel is_thread aside",
        "Room": "scene",
        "Face": "helper venue -thread",
        "Meaning": "words clauses",
        "Clause": "word die count stresses kind alternative",
        "Adjustment": "own",
        "Scene": "number title id venue venue_name played latest_rolls absent cues",
        "Cue": "id lead speaker venue speech",
        "Passage": "scene_name in_tag_scene to",
        "Entrant": "against",
        "Clash": "id lead defender action tech defended paid wound called_off venue",
        "Action": "ours theirs modifier bonus luck their_bonus",
        "Strength": "rating name villain doubled",
        "Luck": "trait difficulty good flip",
        "GmNote": "text topic id",
        "NoteTopic": "lead name season episode",
        **dict.fromkeys(("Offer", "Request", "Contest", "Crowd"), "venue -thread"),
    },
}
"""For each format, the fields that it added to each class. Those that it dropped have a minus."""


@cache
def list_released_fields(class_name: str, format_: int) -> list[str]:
    changes = " ".join(each.get(class_name, "") for at, each in _CHANGES.items() if at <= format_).split()
    return [name for name in changes if not name.startswith("-") and f"-{name}" not in changes]
