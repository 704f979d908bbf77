"""What `factmine mine` can look for, a recipe to a file."""
