"""Qt item models and the state that the views share."""
