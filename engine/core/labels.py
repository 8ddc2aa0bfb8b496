"""Reserved labels of labelled ink and of confusion matrices."""

IGNORED = "other"  # ink that is excluded from scoring
MISSED = "(missed)"  # the column of true symbols with no prediction
SPURIOUS = "(spurious)"  # the row of predictions with no true symbol
