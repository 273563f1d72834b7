"""The colour of the skin, the brows, the lips and the hair at a point of the neutral mesh."""

from math import atan2, sin

from gaze_dynamics.core.compiled import compiled
from training.heads.head import LID_LINE, Paint
from training.heads.vectors import Triple, bump, mixed, noise, ramp, scaled, times


@compiled
def skin_colour(paint: Paint, place: Triple, lid: float, shut: float) -> tuple[Triple, float]:
    """The albedo and the gloss. `lid` is the distance from the lid margin."""
    forward, left, up = place
    side, grain, gloss = abs(left), paint.grain, paint.gloss
    around = left + (0.7 if left > 0 else -0.7) * max(8 - forward, 0.0) * min(side / 4, 1.0)
    fine = noise(around * 11 + grain, up * 11)
    coarse = noise(around * 1.1, up * 1.1 + grain) + 0.6 * noise(around * 3.5 + grain, up * 3.5)
    colour = scaled(paint.skin, 1 + paint.blotches * (0.55 * coarse + 0.55 * fine))
    if lid < 2.4:
        colour = _around_eye(paint, colour, left, up, lid, shut)
        gloss *= ramp(lid, 0.05, 0.3)
    if forward > 6 and 4 < up < 7.3:
        along = (side - 0.95) / 4.7
        line = paint.brow_height + paint.brow_arch * sin(min(max(along, 0.0), 1.0) ** 1.3 * 3.1)
        offset = up - line + 0.45 * along**2
        width = paint.brow_width * (1.1 - 0.65 * max(along, 0.0) ** 2)
        inside = ramp(abs(offset), 1.45 * width, 0.45 * width)
        inside *= ramp(along, -0.08, 0.14) * ramp(along, 1.08, 0.8)
        hairs = noise(left * 3 + grain, (up - 0.9 * side + 0.11 * side**2) * 17)
        cover = min(max(inside * (paint.brow_density + 0.27 * hairs), 0.0), 0.97)
        colour, gloss = mixed(colour, paint.brow, cover), gloss * (1 - cover)
    if forward > 7 and up > 6.5:
        colour = scaled(colour, 1 - 0.12 * paint.wrinkles * max(noise(left * 0.4, up * 5), 0.0))
    if up < 0.5 and forward > 2:
        height = (up + 3.42) / (1.0 if up > -3.42 else 0.98)
        lips = ramp((side / 2.55) ** 2 + height**2, 1.1, 0.75) * ramp(forward, 8.0, 9.0)
        beard = ramp(up + 1.3 - 0.03 * side**2, 0.2, -0.9) * ramp(up, -10.0, -8.0)
        beard *= ramp(forward, 2.0, 4.0) * (paint.beard + 0.2 * fine * paint.beard)
        colour = mixed(colour, paint.brow, min(max(beard, 0.0), 0.95))
        colour = mixed(colour, scaled(paint.lips, 1 + 0.08 * noise(left * 12, up * 2)), lips)
    edge = -4 + 9.5 * ramp(forward, -4.0, 0.0) + ramp(forward, 0.0, 5.5)
    edge += 3.5 * ramp(forward, 5.5, 8.0)
    above = up - edge - (paint.hairline - 10)
    if above > -1:
        strands = noise(atan2(left, up + 3) * 90 + grain, forward * 0.7)
        cover = ramp(above + 0.2 * strands + 0.1 * coarse, -0.4, 0.5)
        colour = mixed(colour, scaled(paint.hair, max(1 + 0.35 * strands, 0.2)), cover)
        gloss *= 1 - 0.75 * cover
    if up < -12.5 - 0.25 * forward:
        return scaled(paint.eye_shadow, 0.02 + 0.2 * (grain % 1) ** 2), 0.0  # a shirt
    return colour, gloss


@compiled
def _around_eye(
    paint: Paint, colour: Triple, left: float, up: float, lid: float, shut: float
) -> Triple:
    across, grain = abs(left) - 3.17, paint.grain
    upper = ramp(up - LID_LINE - 0.07 * across, -0.12, 0.12)
    span = ramp(abs(across - 0.1), 1.9, 1.1)
    colour = mixed(colour, times(colour, paint.eye_shadow), (0.3 + 0.7 * upper) * bump(lid, 0.95))
    wavy = lid + 0.02 * noise(left * 2 + grain, 3.0)
    crease = paint.crease_depth * (1 - 0.7 * shut) * bump(wavy - paint.crease_height, 0.075)
    bag = paint.dark_circles * bump(wavy - 0.95, 0.45) * ramp(across, 1.8, -0.5)
    bag += (0.06 + 0.25 * paint.wrinkles) * bump(wavy - 0.42 - 0.08 * across, 0.06)
    lines = max(noise(left * 1.3, wavy * 13 + grain), 0.0) * ramp(lid, 1.9, 0.8)
    if across > 1.2:
        fan = noise(atan2(up - LID_LINE, across - 0.8) * 9 + grain, across * 0.8)
        lines += 1.3 * max(fan, 0.0) * ramp(across, 1.2, 1.7) * ramp(lid, 2.4, 1.2)
    shade = 1 - span * (upper * crease + (1 - upper) * bag) - (0.03 + 0.14 * paint.wrinkles) * lines
    wet = mixed(times(paint.skin, (0.7, 0.62, 0.85)), (0.16, 0.17, 0.36), 0.3)
    colour = mixed(scaled(colour, max(shade, 0.1)), wet, ramp(lid, 0.07, -0.01))
    liner = upper * paint.liner_depth * ramp(lid, 1.5 * paint.liner_width, 0.6 * paint.liner_width)
    liner += (1 - upper) * max(paint.lower_liner, 0.75 * shut) * bump(lid - 0.1 + 0.07 * shut, 0.09)
    return scaled(colour, 1 - liner * (0.3 + 0.7 * ramp(across, -1.3, -0.7)))
