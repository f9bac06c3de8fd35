"""The fields that each stored class had in each released format. A file of that format must hold them all."""

RELEASED_FIELDS: dict[int, dict[str, str]] = {
    1: {
        "Campaign": (
            "name id next_id settings episode gms away using pool_open pool trouble leads "
            "requests contests rolls"
        ),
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
        "Roll": (
            "faces resources statements label bonus number trouble id episode roller lead "
            "contest kept bought eased inflicted secret void"
        ),
        "Face": "sides value source",
        "Change": "actor decided table leads contests rolls asked involved renamed",
        "Table": "name settings episode gms away using pool_open pool trouble",
    },
    2: {
        "Campaign": (
            "name id next_id settings episode gms away using pool_open pool trouble leads requests "
            "contests rolls scene latest_rolls times_rolled season rooms introduced sketch pathways"
        ),
        "Settings": (
            "game advances growth_spent step_back heritage_helps_itself values stresses plot_points "
            "wild_points max_bonus refresh heart_points vote_hours plot_rules remind_hours"
        ),
        "Episode": "number id title ended",
        "Purse": "wild heart",
        "Lead": (
            "name id player feature side heroic notes traits stress growth plot purse bonus bonus_id "
            "scene deeds aid details gained hidden walk"
        ),
        "Trait": "kind name rating text down heritage mark effects notes uses advanced out_of_action id",
        "Stress": "name die out",
        "TagScene": "id framing begun finished tried_step_up tried_new spent offer room",
        "Offer": "id advance",
        "Advance": "kind name to heritage text effect",
        "Room": "id privacy",
        "Deed": (
            "episode did trait before after statement_before statement_after opponent stakes order room "
            "secret_roll"
        ),
        "Face": "sides value source",
        "Detail": "name die",
        "Walk": "at pace taken",
        "Progress": "stage step paths source later finished",
        "Shape": "kind name lead",
        "Taken": "before was now line new_shape caught_up",
        "Line": "source target label",
        "Request": "id lead asker currency points expires reason complication approver reacted said",
        "Complication": "trait becomes problems opportunities",
        "Contest": "id turn last other stakes test halted_by stress",
        "Contestant": "lead total roll picks reroll challenged given spent adjustments goes_on",
        "Pick": "source name die kind id owner count",
        "Adjustment": "increase kinds trigger",
        "Roll": (
            "faces resources statements label bonus number trouble id episode roller lead contest kept "
            "bought eased inflicted secret void challenged exploiting aid aiding interfering trouble_kept "
            "used adjustments blind"
        ),
        "Scene": "number title",
        "EpisodeRecord": "id episode sheets times_rolled",
        "Sketch": "shapes lines",
        "Pathways": "id chart begun",
        "Change": "actor decided table leads contests rolls asked involved renamed",
        "Table": "name settings episode gms away using pool_open pool trouble scene sketch pathways",
        "Footprint": "touched involved asked added deleted decided sweeping redone",
    },
    3: {
        "Campaign": (
            "name id next_id settings episode gms away using pool_open pool trouble leads requests "
            "contests rolls scene latest_rolls times_rolled season rooms ordinary_channels introduced "
            "sketch pathways introduced_in thread_scenes played_scenes latest_in_threads story portraits "
            "cast_order crowds"
        ),
        "Settings": (
            "game advances growth_spent step_back heritage_helps_itself values stresses plot_points "
            "wild_points max_bonus refresh heart_points vote_hours plot_rules remind_hours"
        ),
        "Episode": "number id title ended season",
        "Purse": "wild heart",
        "Lead": (
            "name id player feature side heroic notes traits stress growth plot purse bonus bonus_id "
            "scene deeds aid details gained hidden walk held_in rolled_in_scene portrait retired depth"
        ),
        "Trait": "kind name rating text down heritage mark effects notes uses advanced out_of_action id",
        "Stress": "name die out fed_growth_in",
        "TagScene": "id framing begun finished tried_step_up tried_new spent offer room",
        "Offer": "id advance thread",
        "Advance": "kind name to heritage text effect",
        "Room": "id privacy",
        "Deed": (
            "episode did trait before after statement_before statement_after opponent stakes order room "
            "secret_roll trait_id"
        ),
        "Face": "sides value source thread",
        "Detail": "name die",
        "Walk": "at pace taken",
        "Progress": "stage step paths source later finished",
        "Shape": "kind name lead",
        "Taken": "before was now line new_shape caught_up",
        "Line": "source target label",
        "Request": "id lead asker currency points expires reason complication approver reacted said thread",
        "Complication": "trait becomes problems opportunities",
        "Contest": "id turn last other stakes test halted_by stress thread",
        "Contestant": (
            "lead total roll picks reroll challenged given spent adjustments goes_on stakes paid_for"
        ),
        "Pick": "source name die kind id owner count",
        "Adjustment": "increase kinds trigger",
        "Roll": (
            "faces resources statements label bonus number trouble id episode roller lead contest kept "
            "bought eased inflicted secret void challenged exploiting aid aiding interfering trouble_kept "
            "used adjustments blind anonymous thread crowd"
        ),
        "Scene": "number title id thread room",
        "EpisodeRecord": "id episode sheets times_rolled",
        "Sketch": "shapes lines",
        "Pathways": "id chart begun",
        "Passage": "kind text name leads portrait author subject screened id episode scene thread room at",
        "Portrait": "digest jpeg giver",
        "Crowd": "id entrants stakes to_beat closed thread",
        "Entrant": "lead total roll failed reroll given dropped_out stressed",
        "Change": "actor decided table leads contests rolls asked involved renamed thread_scenes crowds",
        "Table": "name settings episode gms away using pool_open pool trouble scene sketch pathways",
        "Footprint": "touched involved asked added deleted decided sweeping redone",
    },
}
