"""A transcript arranged for showing: the timeline's lanes, and the details of a selection."""
