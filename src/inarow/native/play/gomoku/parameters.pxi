# The search's parameters. parameters.json has their values, which fitting/search.py tunes.
#
# Depths are in the unit of PLY, values in that of VALUE_SCALE, and shortfalls in that of LOGIT. A name that
# ends in `_slope` is for each ply of depth left, and one in `_curve` for the square of that, over 8.

cdef struct Parameters:
    int quiet_cost, three_cost, four_cost, defence_cost  # the depth that each kind of move takes
    int threat_horizon  # how far past the horizon a three is still answered
    int overwrite_depth  # how much shallower a result may be and still replace an entry
    int window  # half the first aspiration window

    int futile_margin, futile_slope, futile_curve, futile_improving, futile_threatened
    int futile_doubt  # the 64ths of its lead over beta that a futile node does not report
    int razor_margin, razor_slope, razor_curve

    int fall_weight, rise_weight  # how much an expected swing shrinks a lead over the window, or a deficit
    int swing_horizon  # how far the horizon recedes for each 16 steps in SWINGS of the fall and the rise

    int late_moves, late_slope, late_pv  # 16ths of a move
    int unlikely_shortfall, unlikely_slope, unlikely_pv, unlikely_behind

    int behind_reduction  # for each logit by which the estimate is below the window
    int unknown_reduction  # of a deep node without a best move
    int shortfall_reduction, order_reduction, history_reduction, pv_reduction
    int reduction_base  # the 64ths of those first three that apply even at the horizon
    int root_reduction  # 64ths

    int obvious_extension  # for each logit by which the policy's best move leads its second
    int singular_depth, singular_margin, singular_extension


@cache
def shipped_parameters():
    return json.loads(Path(__file__).with_name("parameters.json").read_bytes())


cdef Parameters SHIPPED_PARAMETERS = shipped_parameters()
