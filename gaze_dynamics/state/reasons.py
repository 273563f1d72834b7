"""The strings in the `reasons` field. Do not change them: planners match on them."""

UNRESPONSIVE = "unresponsive"
ASLEEP = "asleep"
MICROSLEEP = "microsleep"
EYES_LOWERED_LONG = "eyes_lowered_long"
DRIVER_UNSEEN_LONG = "driver_unseen_long"
DRIVER_UNSEEN = "driver_unseen"
LONG_DISTRACTION = "long_distraction"
SHORT_DISTRACTION = "short_distraction"
BUFFER_EMPTY = "attention_buffer_empty"
REPEATED_LAP_LOOKS = "repeated_lap_looks"
LOOKING_AT_LAP = "looking_at_lap"
SECONDARY_TASK = "secondary_task"
TASK = "task:"  # followed by its label
HAND_AT_HEAD = "hand_at_head"
HAND_TASK = TASK + HAND_AT_HEAD
NO_CONTROL_GLANCE = "no_control_glance"
HIGH_PERCLOS = "high_perclos"
SLOW_BLINKS = "slow_blinks"
FREQUENT_CLOSURES = "frequent_closures"
FREQUENT_YAWNS = "frequent_yawns"
EYES_CLOSED = "eyes_closed"
EYES_LOWERED = "eyes_lowered"
NO_ROAD_LOOK = "no_recent_road_look"
BELT_OPEN = "belt_open"
NO_CABIN_INPUT = "no_cabin_input"
FROZEN_CAMERA = "frozen_camera"
LENS_BLOCKED = "lens_blocked"
SLUMPED = "slumped"
LEANING = "leaning"
TURNED_AWAY = "turned_away"
NO_DRIVER = "no_driver"
NO_FACE = "no_face"
NO_BODY_INPUT = "no_body_input"
LEARNING_FRONT = "learning_front"
NO_SIGN_OF_LIFE = "no_sign_of_life"
EYES_HIDDEN = "eyes_hidden"
DEGRADED = "degraded"
EYES_NOT_VISIBLE = "eyes_not_visible"
FRONT_PROVISIONAL = "front_provisional"
SETTLING = "settling"

GRAVEST_FIRST = (
    UNRESPONSIVE,
    ASLEEP,
    MICROSLEEP,
    EYES_LOWERED_LONG,
    DRIVER_UNSEEN_LONG,
    DRIVER_UNSEEN,
    LONG_DISTRACTION,
    SHORT_DISTRACTION,
    BUFFER_EMPTY,
    REPEATED_LAP_LOOKS,
    LOOKING_AT_LAP,
    HAND_AT_HEAD,
    SECONDARY_TASK,
    TASK,
    NO_CONTROL_GLANCE,
    HIGH_PERCLOS,
    SLOW_BLINKS,
    FREQUENT_CLOSURES,
    FREQUENT_YAWNS,
    EYES_CLOSED,
    EYES_LOWERED,
    NO_ROAD_LOOK,
    BELT_OPEN,
    NO_CABIN_INPUT,
    FROZEN_CAMERA,
    LENS_BLOCKED,
    SLUMPED,
    LEANING,
    TURNED_AWAY,
    NO_DRIVER,
    NO_FACE,
    NO_BODY_INPUT,
    LEARNING_FRONT,
    NO_SIGN_OF_LIFE,
    EYES_HIDDEN,
    DEGRADED,
    EYES_NOT_VISIBLE,
    FRONT_PROVISIONAL,
    SETTLING,
)


def rank(reason: str) -> int:
    return GRAVEST_FIRST.index(TASK if reason.startswith(TASK) else reason)


UNSEEN = frozenset({DRIVER_UNSEEN_LONG, DRIVER_UNSEEN})
SLEEP = frozenset({ASLEEP, MICROSLEEP})
DISTRACTION = frozenset({LONG_DISTRACTION, SHORT_DISTRACTION, BUFFER_EMPTY, REPEATED_LAP_LOOKS})
DROWSINESS = frozenset({HIGH_PERCLOS, SLOW_BLINKS, FREQUENT_CLOSURES, FREQUENT_YAWNS})
OUT_OF_POSITION = frozenset({SLUMPED, LEANING, TURNED_AWAY})
