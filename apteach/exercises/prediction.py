"""A one-click prediction, whose answer the lesson shows further down."""

from apteach.metrics.formatting import make_printable


class Prediction:
    """Shows its options as buttons. `.answer()` shows the answer, which follows the click."""

    def __init__(self, options: list[str], correct_index: int, why: str) -> None:
        self.options, self.correct_option, self.why = options, options[correct_index], why
        self.chosen: str | None = None
        self.name = "prediction"  # the key under which a cell stores the chosen index

    def answer(self) -> None:
        """Show the answer, whether or not an option was chosen."""
        from apteach.exercises.display import show_prediction_answer

        show_prediction_answer(self)

    def __repr__(self) -> str:
        marked = (f"{'●' if option == self.chosen else '○'} {option}" for option in self.options)
        return make_printable("   ".join(marked))

    def _ipython_display_(self) -> None:
        from apteach.exercises.display import show_prediction

        show_prediction(self)
