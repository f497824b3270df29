"""The views of the whole pile: review by column, the overview, and the daily export."""
