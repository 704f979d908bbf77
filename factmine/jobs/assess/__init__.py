"""Set requirements against offers."""
