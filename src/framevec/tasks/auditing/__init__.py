"""Finding faults in labelled data, deciding on them, and applying the fixes."""
