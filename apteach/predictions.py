"""The lessons' predictions. Show one before its explorer, and its `.answer()` after."""

from apteach.exercises.prediction import Prediction

slips = Prediction(
    ["All cost the same", "From rank 5 to 4", "From rank 2 to 1"],
    correct_index=2,
    why="AP goes 1, 0.950, 0.888, 0.804, 0.679. It cares most about the top of the list.",
)
chance = Prediction(
    ["In a short list", "In a long list", "Equally in both"],
    correct_index=1,
    why="With a quarter relevant, guessing averages 0.393 on 12 items and 0.297 on 60. In a short "
    "list, a relevant item that lands first gains far more than one that lands last "
    "loses.",
)
rarer = Prediction(
    ["Precision", "Recall", "Both"],
    correct_index=0,
    why="Recall looks at the relevant items alone, so it stays. Precision sets them against the "
    "irrelevant ones, which now far outnumber them.",
)
accuracy_and_ap = Prediction(
    ["Yes", "No"],
    correct_index=0,
    why="Try direction 45 and b = 2: AP is 0.942 and accuracy 0.400. The ranking is good, but it "
    "is cut in the wrong place.",
)
trends = Prediction(
    ["All three stay", "All three turn negative", "Only the pooled one does"],
    correct_index=2,
    why="The pooled line comes to describe the difference between the groups. A trend that holds "
    "in every group and reverses when they are pooled is Simpson's paradox.",
)
night_sinks = Prediction(
    [
        "All three APs stay 1",
        "Only night's falls",
        "Only the pooled one falls",
        "Both of those fall",
    ],
    correct_index=2,
    why="Night keeps its own order, so its AP stays 1. But in the pool the day trees overtake the "
    "night cats, and AP falls to 49/60.",
)
how_far = Prediction(
    ["To about 0.8", "To about 0.5", "Nearly to 0"],
    correct_index=0,
    why="It stops at 0.796, once all of night lies below all of day. Both groups stay at 0.998.",
)
winner = Prediction(
    ["Once a day tree passes a night cat", "Once both day trees pass both night cats"],
    correct_index=1,
    why="Model 1 is then still perfect by day and by night, against 5/6 and 5/6. Yet pooled it "
    "loses, by 49/60 to 41/48.",
)
how_soon = Prediction(
    ["While day and night still overlap", "Only when night is clear of day"],
    correct_index=0,
    why="A shift of −0.15 is enough. Night's relevant items are then barely above day's "
    "irrelevant ones.",
)
islands = Prediction(
    ["Torgersen", "Biscoe"],
    correct_index=0,
    why="Biscoe is itself a pool, of a light species and a heavy one. Any group may hide groups.",
)
eleven_point = Prediction(
    ["It is never below", "It can be below"],
    correct_index=1,
    why="For 1 1 1 0 1, non-interpolated AP is 0.9500 and 11-point 0.9455. The last positive is a "
    "quarter of the recall, but its lower precision fills three levels in eleven.",
)
half_off = Prediction(
    ["1/2", "1/3", "1/4"],
    correct_index=1,
    why="The intersection is 12 squares, and the union 36. So an IoU of 0.5 asks for more than it "
    "seems: two thirds of a box of this size must be on the car.",
)
nms_sweep = Prediction(
    ["It rises all the way", "It rises, then falls", "It falls all the way"],
    correct_index=1,
    why="AP rises from 0.667 to 1 as the duplicates go. At 0.35 and below, NMS also suppresses the "
    "only box of the half-hidden car, and AP is 0.667 again.",
)
dimming = Prediction(
    ["It falls to about 0.3", "It falls a little", "It stays as it is"],
    correct_index=2,
    why="Every night score shrinks by the same factor, so night keeps its order and its AP of "
    "1.000. Pooled AP falls to 0.751: paradox 1, from pixels.",
)
escapes = Prediction(
    ["Only AUC", "Only F1", "Both", "Neither"],
    correct_index=0,
    why="Pooled AUC falls to 0.750 while both groups keep 1. Pooled F1 stays between its groups, "
    "wherever you put the threshold.",
)
more_trees = Prediction(
    ["Only AP", "Only AUC", "Both"],
    correct_index=0,
    why="With ten copies, pooled AP has gone from 0.854 to 0.599, and AUC is still 13/16. Each "
    "column of the grid splits into equal strips, so the share of ticked pairs stays.",
)

for _name, _prediction in list(globals().items()):
    if isinstance(_prediction, Prediction):
        _prediction.name = f"predictions.{_name}"
