"""The command line: options in, a job from the API, its result out."""
